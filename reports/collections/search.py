"""Finding things in collections. The caller has checked that the user may read them."""

import heapq
import math
from collections import Counter, defaultdict
from collections.abc import Iterable
from uuid import UUID

from django.db.models import Count

from agents.config import Config
from agents.evidence.records import Hit
from agents.reading.tables import DataTable, find_tables
from reports import fulltext
from reports.collections.entries import HEADING_MARK, TITLE_MARK, collection_term, is_prose
from reports.models import Chunk, File

Ids = Iterable[UUID | str]

# BM25's usual saturation. Chunks are all of about one length, so length counts for little.
K1, B, USUAL_TERMS = 1.2, 0.3, 60
TITLE_WEIGHT, HEADING_WEIGHT = 0.5, 1.6
# Query terms that stand side by side are more likely to be about the same thing.
PAIR_WEIGHT = 0.35
# Each further hit from one file counts for less, so that the hits cover several.
SAME_FILE = 0.88
CANDIDATES = 400
MINOR_LANGUAGE = 0.05

NOT_TABLES = r"\.(pdf|docx|x?html?|md|markdown)$"


def search(collection_ids: Ids, text: str, limit: int) -> list[Hit]:
    """The chunks that best match any of the terms of `text`, best first.

    The index only says which chunks hold a term. Ranking is done here, so that it is the same
    on every database and owes nothing to the words in other people's collections.
    """
    ids, wanted = list(collection_ids), fulltext.query_terms(text)
    if not ids or not wanted:
        return []
    weights, candidates = _shortlist(ids, wanted, max(CANDIDATES, limit))
    rows = Chunk.objects.filter(pk__in=candidates).values_list(
        "pk", "file_id", "terms", "text", "page", "heading", named=True
    )
    files = File.objects.only("collection_id", "name", "title", "status").in_bulk(
        {row.file_id for row in rows}
    )
    allowed = {UUID(str(pk)) for pk in ids}
    scored = [
        (_relevance(row.terms, weights) * _prose_factor(row.text), row)
        for row in rows
        if (file := files.get(row.file_id))
        and file.status == File.Status.READY
        and file.collection_id in allowed
    ]
    seen: set[str] = set()
    taken: Counter[int] = Counter()
    ranked = []
    for score, row in sorted(scored, key=lambda pair: (-pair[0], pair[1].pk)):
        if row.text not in seen:
            seen.add(row.text)
            ranked.append((score * SAME_FILE ** min(taken[row.file_id], 5), row))
            taken[row.file_id] += 1
    best = heapq.nlargest(limit, ranked, key=lambda pair: pair[0])
    return [_hit(files[row.file_id], row.text, row.page, row.heading) for _, row in best]


def _shortlist(
    ids: list[UUID | str], wanted: list[str], size: int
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


def _relevance(held: str, weights: dict[str, float]) -> float:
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


def _prose_factor(text: str) -> float:
    """Contents pages and indexes match every query and explain nothing; sentences do."""
    prose = sum(map(len, filter(is_prose, text.split("\n"))))
    return 0.5 + 0.5 * min(1, 1.3 * prose / len(text))


def _hit(file: File, text: str, page: int | None, heading: str) -> Hit:
    url = f"doc:{file.collection_id}/{file.name}"
    return Hit(url=url, title=file.title or file.name, text=text, page=page, heading=heading)


def passages_of(collection_ids: Ids, url: str) -> list[Hit]:
    """Every chunk of the file at a `doc:` address, in order."""
    collection, _, name = url.removeprefix("doc:").partition("/")
    ids = [pk for pk in collection_ids if str(pk) == collection]
    files = File.objects.filter(collection_id__in=ids, name=name, status=File.Status.READY)
    return [
        _hit(file, *chunk)
        for file in files.defer("content")
        for chunk in file.chunks.order_by("position").values_list("text", "page", "heading")
    ]


def languages(collection_ids: Ids) -> list[str]:
    """The languages that the files are written in, the most common first."""
    files = File.objects.filter(collection_id__in=list(collection_ids), status=File.Status.READY)
    shares = files.exclude(language="").values("language").annotate(share=Count("chunks"))
    rows = list(shares.order_by("-share", "language"))
    # A few files of code or tables are always taken for some other language.
    least = MINOR_LANGUAGE * sum(row["share"] for row in rows)
    return [row["language"] for row in rows if row["share"] >= least]


async def tables(collection_ids: Ids, config: Config) -> list[DataTable]:
    """Every table in the CSV and XLSX files. Raises UnreadableFile if one is ambiguous."""
    files = File.objects.filter(collection_id__in=list(collection_ids))
    files = files.exclude(status=File.Status.FAILED).exclude(name__iregex=NOT_TABLES)
    found: list[DataTable] = []
    async for pk in files.values_list("pk", flat=True):
        async for name, content in files.filter(pk=pk).values_list("name", "content"):
            found += await find_tables(bytes(content), name, config)
    return found
