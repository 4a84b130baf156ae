"""The evidence of one run, searchable in memory. The ledger keeps the lasting copy."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from functools import lru_cache

from agents.evidence.records import Chart, Details, Origin, Passage, Segment
from agents.evidence.urls import identities
from agents.text.words import terms

# The usual BM25 constants.
SATURATION, LENGTH_WEIGHT = 1.2, 0.75
CANDIDATES = 40


@lru_cache(maxsize=4096)
def _counts(text: str) -> Counter[str]:
    return Counter(terms(text))


def bm25(query: str, texts: Iterable[str]) -> list[float]:
    """How well each text matches the query; zero when they share no term."""
    index = _Index()
    for text in texts:
        index.add(text)
    scores = index.scores(query)
    return [scores.get(position, 0) for position in range(len(index.lengths))]


class _Index:
    def __init__(self) -> None:
        self.lengths: list[int] = []
        self._counts: list[Counter[str]] = []
        self.holders: dict[str, list[int]] = {}

    def add(self, text: str) -> None:
        position = len(self.lengths)
        self._counts.append(counts := _counts(text))
        self.lengths.append(counts.total())
        for term in counts:
            self.holders.setdefault(term, []).append(position)

    def scores(self, query: str, enough: float = math.inf) -> dict[int, float]:
        """Once the rarer terms have found `enough` texts, the common ones only reorder those."""
        size, holders, counts = len(self.lengths), self.holders, self._counts
        spread = {term: len(holders[term]) for term in terms(query) if term in holders}
        wanted = sorted(spread, key=lambda term: (spread[term], term))
        found: set[int] = set()
        for term in wanted:
            if len(found) < enough:
                found.update(holders[term])
        rarity = [(t, math.log(1 + (size - spread[t] + 0.5) / (spread[t] + 0.5))) for t in wanted]
        per_word = LENGTH_WEIGHT * size / (sum(self.lengths) or 1)
        scores = {}
        for at in found:
            held, score = counts[at], 0.0
            damping = SATURATION * (1 - LENGTH_WEIGHT + per_word * self.lengths[at])
            for term, weight in rarity:
                if term in held:
                    score += weight * held[term] / (held[term] + damping)
            scores[at] = score
        return scores


class Evidence:
    """Origins and passages by number. A page found by several routes is one origin."""

    def __init__(self, origins: Iterable[Origin] = (), passages: Iterable[Passage] = ()) -> None:
        self.origins: dict[int, Origin] = {}
        self.passages: dict[int, Passage] = {}
        self.last_origin = self.last_passage = 0
        self.banned_passages: set[int] = set()
        self._banned: set[str] = set()
        self._by_identity: dict[str, int] = {}
        self._by_text: dict[int, dict[str, Passage]] = defaultdict(dict)
        self._index, self._indexed = _Index(), list[Passage]()
        self._results: dict[tuple[str, int], list[Passage]] = {}
        for origin in origins:
            self._keep_origin(origin)
        for passage in passages:
            self._keep_passage(passage)

    def __bool__(self) -> bool:
        return bool(self.passages)

    def find(self, url: str, details: Details | None = None) -> Origin | None:
        keys = sorted(identities(url, details or Details()))
        number = next((self._by_identity[key] for key in keys if key in self._by_identity), None)
        return self.origins[number] if number else None

    def ban(self, urls: Iterable[str]) -> None:
        """Forget these sources' passages. Their numbers are not given out again."""
        for url in urls:
            self._banned |= identities(url)
            if origin := self.find(url):
                self._banned |= identities(origin.url, origin.details)
                own = (p.number for p in self.passages.values() if p.origin == origin.number)
                self.banned_passages.update(own)
        if self.banned_passages & self.passages.keys():
            kept = [p for p in self.passages.values() if p.number not in self.banned_passages]
            self._index, self._indexed = _Index(), []
            for store in (self.passages, self._by_text, self._results):
                store.clear()
            for passage in kept:
                self._keep_passage(passage)

    def is_banned(self, url: str, details: Details | None = None) -> bool:
        return bool(self._banned and self._banned & identities(url, details or Details()))

    def numbered(self, numbers: Iterable[int]) -> list[Passage]:
        """The passages that an earlier step named, less those that have been banned since."""
        return [self.passages[n] for n in numbers if n not in self.banned_passages]

    def of(self, origin: Origin) -> list[Passage]:
        return list(self._by_text[origin.number].values())

    def search(self, query: str, limit: int = 8) -> list[Passage]:
        """The passages that match best. Those that share no term with the query are left out."""
        if (query, limit) not in self._results:
            scores = self._index.scores(query, enough=max(limit, CANDIDATES))
            best = sorted(sorted(scores), key=scores.__getitem__, reverse=True)[:limit]
            self._results[query, limit] = [self._indexed[at] for at in best]
        return list(self._results[query, limit])

    def holding(self, sentence: str) -> Iterator[Passage]:
        """The passages that have this sentence in them, letter for letter."""
        holders = (self._index.holders.get(term, []) for term in terms(sentence))
        for at in min(holders, key=len, default=range(len(self._indexed))):
            if sentence in self._indexed[at].text:
                yield self._indexed[at]

    def excerpt(self, passage: Passage) -> str:
        """A passage as a model sees it: its marker, where it is from, and all its text."""
        lines = (line.rstrip() for line in passage.text.splitlines() if line.strip())
        return f"{passage.marker} {self.label(passage)} " + "\n".join(lines)

    def label(self, passage: Passage) -> str:
        origin = self.origins[passage.origin]
        path = (step for step in passage.heading.split(" > ") if step not in origin.title)
        names = (
            origin.title[:90],
            " > ".join(path)[-120:],
            f"p. {passage.page}" if passage.page else "",
            origin.details.patent_number,
            origin.details.published[:4],
        )
        return f"({', '.join(dict.fromkeys(filter(None, names)))})"

    def add(
        self,
        url: str,
        title: str,
        parts: Iterable[Segment],
        details: Details,
        chart: Chart | None = None,
        fetched_at: datetime | None = None,
    ) -> tuple[Origin, list[Passage]]:
        """Return the origin and the passages for these parts, reusing any that are known."""
        origin = self.find(url, details)
        if origin:
            known = origin.details.model_dump(exclude_defaults=True)
            origin = origin.model_copy(update={"details": details.model_copy(update=known)})
        else:
            origin = Origin(
                number=self.last_origin + 1,
                url=url,
                title=" ".join(title.split())[:300] or url,
                fetched_at=fetched_at or datetime.now(UTC),
                details=details,
            )
        self._keep_origin(origin)
        stored = self._by_text[origin.number]
        passages = []
        for part in parts:
            if part.text not in stored:
                number = self.last_passage + 1
                self._keep_passage(
                    Passage(number=number, origin=origin.number, chart=chart, **vars(part))
                )
            passages.append(stored[part.text])
        return origin, passages

    def adopt(self, origin: Origin, passage: Passage) -> None:
        """Take in a passage of other evidence, under the number that it has there."""
        if passage.number not in self.passages:
            self._keep_origin(origin)
            self._keep_passage(passage)

    def _keep_origin(self, origin: Origin) -> None:
        self.origins[origin.number] = origin
        self.last_origin = max(self.last_origin, origin.number)
        for key in identities(origin.url, origin.details):
            self._by_identity.setdefault(key, origin.number)

    def _keep_passage(self, passage: Passage) -> None:
        self.passages[passage.number] = passage
        self._by_text[passage.origin][passage.text] = passage
        self.last_passage = max(self.last_passage, passage.number)
        self._index.add(f"{passage.heading}\n{passage.text}")
        self._indexed.append(passage)
        self._results.clear()
