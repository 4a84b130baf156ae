"""Everything that an auditor needs to check a report without Footnote."""

import io
import json
import zipfile
from importlib.metadata import entry_points
from typing import Any

from agents.api import Exporter, Figure, Paper, Sentence, chart_svg

FORMAT_VERSION = 1


class EvidencePack(Exporter):
    """A zip file with the report, its claims, their passages, the sources and the sign-offs."""

    name = "zip"
    title = "Evidence pack"
    api_version = 1
    is_record = True
    media_type = "application/zip"

    def export(self, paper: Paper) -> bytes:
        files = {f"report.{name}": self._as(name, paper) for name in ("txt", "html")}
        for name, record in _records(paper).items():
            text = json.dumps(record, ensure_ascii=False, indent=2, allow_nan=False) + "\n"
            # Half a surrogate pair cannot be UTF-8, but its JSON escape can.
            files[f"{name}.json"] = text.encode(errors="backslashreplace")
        for block in paper.draft.blocks:
            if isinstance(block, Figure):
                files[f"charts/P{block.passage}.svg"] = chart_svg(block.chart).encode()
        archive = io.BytesIO()
        with zipfile.ZipFile(archive, "w") as pack:
            for name, content in files.items():
                # The report's own date, so that every download has the same bytes.
                entry = zipfile.ZipInfo(name, paper.written_at.utctimetuple()[:6])
                entry.external_attr = 0o644 << 16
                pack.writestr(entry, content, zipfile.ZIP_DEFLATED)
        return archive.getvalue()

    def _as(self, name: str, paper: Paper) -> bytes:
        exporter: Exporter = entry_points(group="footnote.plugins")[name].load()(self.config)
        return exporter.export(paper)


def _records(paper: Paper) -> dict[str, Any]:
    draft = paper.draft
    references = {origin.number: place for place, origin in enumerate(paper.references, 1)}
    # Uncited passages stay out: they may be from private files that the report does not quote.
    cited = draft.cited
    passages = [paper.passages[number] for number in sorted(cited & paper.passages.keys())]
    origins = [paper.origins[number] for number in sorted({p.origin for p in passages})]
    return {
        "report": {
            "format_version": FORMAT_VERSION,
            "title": draft.title,
            "question": paper.question,
            "language": draft.language,
            "revision": paper.revision,
            "written_at": paper.written_at.isoformat(),
            "extractive": draft.extractive,
            "notes": draft.notes,
            "tally": paper.tally,
            "sha256": paper.sha256 or None,
        },
        "claims": {
            "claims": [*map(_claim, draft.claims)],
            "disagreements": [*map(_claim, draft.disagreements)],
            "dropped": [*map(_claim, draft.dropped)],
        },
        "passages": [
            {
                "id": passage.number,
                "source": passage.origin,
                "page": passage.page,
                "text": passage.text,
                "chart": passage.chart and json.loads(passage.chart.model_dump_json()),
            }
            for passage in passages
        ],
        "sources": [
            {
                "id": origin.number,
                "reference": references.get(origin.number),
                "title": origin.title,
                "url": origin.url if origin.is_web else None,
                "file": None if origin.is_web else origin.location,
                "fetched_at": origin.fetched_at.isoformat(),
                **origin.details.model_dump(),
            }
            for origin in origins
        ],
        "sign-offs": [
            {**sign_off.model_dump(), "at": sign_off.at.isoformat()} for sign_off in paper.sign_offs
        ],
    }


def _claim(sentence: Sentence) -> dict[str, Any]:
    fields = {"text", "verdict", "passages", "quotes", "reason", "by_person"}
    fields |= {"kind", "workings", "rests_on", "from_request", "original", "verified_by"}
    fields |= {"outcome", "cites"} if sentence.outcome else set()
    record = sentence.model_dump(include=fields)
    if sentence.verified_by:
        record["verified_by"]["at"] = sentence.verified_by.at.isoformat()
    return {"id": sentence.id, **record}
