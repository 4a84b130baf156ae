"""Finding things in collections. The caller has checked that the user may read them."""

import heapq
import re
from collections import Counter
from collections.abc import Iterable
from typing import Any
from uuid import UUID

from django.db.models import Count, F, QuerySet

from agents.config import Config
from agents.embedding.ranking import place_score
from agents.evidence.records import Hit
from agents.reading.tables import DataTable, find_tables
from reports import fulltext
from reports.collections import words
from reports.collections.entries import is_prose
from reports.collections.files import listed
from reports.collections.meaning import Meaning
from reports.models import Chunk, File

Ids = Iterable[UUID | str]

BY_WORDS, BY_MEANING = 400, 100
# Each further hit from one file or page counts for less, so that the hits cover several.
SAME_FILE, SAME_PAGE = 0.95, 0.6
MINOR_LANGUAGE = 0.05

ROW = re.compile(r"; [^;]+: \S")
# Reports seldom join the year to its label, as questions do in "FY2023".
LABELLED_YEAR = re.compile(r"(?i)\b[fc]y(\d{4})\b")
NOT_TABLES = r"\.(pdf|docx?|pptx?|od[tp]|rtf|epub|eml|msg|x?html?|md|markdown|png|jpe?g|tiff?)$"


def search(collection_ids: Ids, text: str, limit: int) -> list[Hit]:
    """The chunks that best match `text` by its words and its meaning, best first."""
    ids = [UUID(str(pk)) for pk in collection_ids]
    wanted = fulltext.query_terms(LABELLED_YEAR.sub(r"\g<0> \1", text))
    if not ids or not wanted:
        return []
    meaning = Meaning(ids, text)
    weights, candidates = words.shortlist(ids, wanted, max(BY_WORDS, limit))
    nearest = meaning.nearest(max(BY_MEANING, limit))
    rows = _rows(ids, [*candidates, *nearest])
    relevance = {r.pk: words.relevance(r.terms, weights) * _prose_factor(r.text) for r in rows}
    by_words = sorted(filter(relevance.__getitem__, relevance), key=lambda pk: -relevance[pk])
    scores = dict.fromkeys(relevance, 0.0)
    for place, pk in enumerate(pk for pk in nearest if pk in scores):
        scores[pk] += place_score(place)
    for place, pk in enumerate(by_words):
        # A chunk that has no vector yet must not lose to those that have one.
        scores[pk] += place_score(place) * (1 if meaning.covers(pk) else 2)
    best = _varied(rows, scores, limit)
    files = File.objects.only("collection_id", "name", "title").in_bulk({r.file_id for r in best})
    return [_hit(files[r.file_id], r.text, r.page, r.heading) for r in best if r.file_id in files]


def _rows(ids: list[UUID], chunks: list[int]) -> list[Any]:
    """Those of the chunks that belong to a finished reading of a file in these collections."""
    fields = ("pk", "file_id", "generation", "terms", "text", "page", "heading")
    rows = list(Chunk.objects.filter(pk__in=chunks).order_by("pk").values_list(*fields, named=True))
    files = File.objects.filter(
        pk__in={row.file_id for row in rows}, collection__in=ids, status=File.Status.READY
    )
    current = dict(files.order_by().values_list("pk", "generation"))
    return [row for row in rows if current.get(row.file_id) == row.generation]


def _varied(rows: list[Any], scores: dict[int, float], limit: int) -> list[Any]:
    seen: set[str] = set()
    files: Counter[int] = Counter()
    pages: Counter[tuple[int, int]] = Counter()
    ranked = []
    for row in sorted(rows, key=lambda row: -scores[row.pk]):
        if scores[row.pk] and row.text not in seen:
            seen.add(row.text)
            page = row.file_id, row.page
            factor = SAME_FILE ** min(files[row.file_id], 5) * SAME_PAGE ** pages[page]
            ranked.append((scores[row.pk] * factor, row))
            files[row.file_id] += 1
            pages[page] += row.page is not None
    return [row for _, row in heapq.nlargest(limit, ranked, key=lambda pair: pair[0])]


def _prose_factor(text: str) -> float:
    """Contents pages and indexes match every query and say nothing. Sentences and rows do."""
    prose = sum(len(line) for line in text.split("\n") if is_prose(line) or ROW.search(line))
    return 0.5 + 0.5 * min(1, 1.3 * prose / len(text))


def _hit(file: File, text: str, page: int | None, heading: str) -> Hit:
    url = f"doc:{file.collection_id}/{file.name}"
    return Hit(url=url, title=file.title or file.name, text=text, page=page, heading=heading)


def as_json(hit: Hit) -> dict[str, Any]:
    name = hit.url.partition("/")[2]
    return {"file": name, "page": hit.page, "heading": hit.heading, "text": hit.text}


def file_at(url: str) -> QuerySet[File]:
    """The file that a `doc:` address names, if it is still there."""
    collection, _, name = url.removeprefix("doc:").partition("/")
    try:
        return File.objects.filter(collection=UUID(collection), name=name, status=File.Status.READY)
    except ValueError:
        return File.objects.none()


def passages_of(collection_ids: Ids, url: str) -> list[Hit]:
    """Every chunk of the file at a `doc:` address, in order."""
    file = file_at(url).filter(collection__in=list(collection_ids)).defer("content").first()
    if file is None:
        return []
    chunks = file.chunks.filter(generation=F("file__generation")).order_by("position")
    return [_hit(file, *chunk) for chunk in chunks.values_list("text", "page", "heading")]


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
    files = listed(File.objects.filter(collection_id__in=list(collection_ids)))
    files = files.exclude(status=File.Status.FAILED).exclude(name__iregex=NOT_TABLES)
    found: list[DataTable] = []
    async for pk in files.values_list("pk", flat=True):
        async for name, content in files.filter(pk=pk).values_list("name", "content"):
            found += await find_tables(bytes(content), name, config)
    return found
