"""Ranking chunks by the words that they share with a query.

The index only says which chunks hold a term. Ranking is done here, so that it is the same
on every database and owes nothing to the words in other people's collections.
"""

import heapq
import math
from collections import defaultdict
from collections.abc import Sequence
from uuid import UUID

from reports import fulltext
from reports.collections.entries import HEADING_MARK, TITLE_MARK, collection_term
from reports.models import Chunk

# BM25's usual saturation. Chunks are all of about one length, so length counts for little.
K1, B, USUAL_TERMS = 1.2, 0.3, 60
TITLE_WEIGHT, HEADING_WEIGHT = 0.5, 1.6
# Query terms that stand side by side are more likely to be about the same thing.
PAIR_WEIGHT = 0.35


def shortlist(
    ids: Sequence[UUID], wanted: list[str], size: int
) -> tuple[dict[str, float], list[int]]:
    """Each term's rarity, and the chunks in which the rare terms come together."""
    scopes = [collection_term(pk) for pk in ids]
    total = Chunk.objects.filter(file__collection_id__in=ids).count()
    weights: dict[str, float] = {}
    scores: dict[int, float] = defaultdict(float)
    for term in wanted:
        in_text = fulltext.chunks_holding(term, scopes)
        in_title = fulltext.chunks_holding(TITLE_MARK + term, scopes)
        count = min(max(len(in_text), len(in_title)), total)
        weight = weights[term] = math.log(1 + (total - count + 0.5) / (count + 0.5))
        for pk in in_text:
            scores[pk] += weight
        for pk in in_title:
            scores[pk] += TITLE_WEIGHT * weight
    return weights, heapq.nlargest(size, sorted(scores), key=scores.__getitem__)


def relevance(held: str, weights: dict[str, float]) -> float:
    words, padded = held.split(), f"{held} "
    damping = K1 * (1 - B + B * len(words) / USUAL_TERMS)
    score, previous = 0.0, None
    for term, weight in weights.items():
        if count := words.count(term):
            score += weight * count * (K1 + 1) / (count + damping)
            if previous and f" {previous} {term} " in padded:
                score += PAIR_WEIGHT * (weight + weights[previous])
        previous = term
    title = [word[1:] for word in words if word[0] == TITLE_MARK]
    headings = (word[1:].split(HEADING_MARK) for word in words if word[0] == HEADING_MARK)
    # A heading of one word, such as "Notes", says less than a phrase.
    heading_match = max((_match(h, weights, 4) * min(len(h) / 2, 1) for h in headings), default=0)
    return score + TITLE_WEIGHT * _match(title, weights, 0.5) + HEADING_WEIGHT * heading_match


def _match(name: list[str], weights: dict[str, float], strictness: float) -> float:
    """How well a title or heading names the subject. Words beyond the query narrow it."""
    shared = [weights[term] for term in set(name) if term in weights]
    return sum(shared) * math.pow(len(shared) / len(set(name)), strictness) if shared else 0
