"""Hand a file to the reader for its kind. This runs inside a reading process.

Readers are imported on first use, so that a process holds only the libraries that it needs.
"""

from dataclasses import asdict
from typing import Any

from agents.reading import kinds
from agents.reading.decoding import decode
from agents.reading.grids import Grid, csv_grid
from agents.reading.job import MEGABYTE, Extract, Job
from agents.reading.outline import parts_of
from agents.reading.plain import read_plain
from agents.reading.structured import read_json
from agents.reading.tidy import one_line
from agents.reading.titles import title_from_name

MAX_TITLE = 300


def parse(data: bytes, job: Job) -> dict[str, Any]:
    if not data:
        raise job.empty()
    if job.want == "tables":
        from agents.reading.columns import typed_tables

        return {"tables": typed_tables(_grids(data, job), job)}
    if job.want == "authored":
        from agents.reading.authored.document import read_authored

        return {"authored": asdict(read_authored(data, job, _extract))}
    extract = _extract(data, job)
    parts = [part | {"ocr": part["page"] in extract.recognised} for part in parts_of(extract.pages)]
    if not parts:
        raise job.empty()
    if sum(len(str(part["text"])) for part in parts) > job.max_mb * MEGABYTE:
        raise job.over_limit(f"holds more than {job.max_mb:g} MB of text", "FOOTNOTE_MAX_FILE_MB")
    title = one_line(extract.title)[:MAX_TITLE]
    # The last word of a web page's address is seldom a name; a file's is.
    if not title and (not job.url or kinds.is_binary_document(data)):
        title = title_from_name(job.name)
    page = {
        "url": job.url,
        "title": title,
        "details": extract.details,
        "links": list(dict(extract.anchors)),
        "anchors": extract.anchors,
    }
    return {"page": page | {"parts": parts, "warning": extract.warning}}


def _grids(data: bytes, job: Job) -> list[Grid]:
    kind = kinds.kind_of(data, job)
    if kind == "workbook":
        from agents.reading.workbooks import workbook_grids

        return workbook_grids(data, job)[0]
    text = decode(data, job) if kind == "text" else ""
    return [csv_grid(text)] if text and kinds.text_kind(text, job) == "csv" else []


def _extract(data: bytes, job: Job) -> Extract:
    match kind := kinds.kind_of(data, job):
        case "text":
            return _extract_text(decode(data, job), job)
        case "pdf":
            from agents.reading.pdf.document import read_pdf

            return read_pdf(data, job)
        case "workbook":
            from agents.reading.frames import grids_as_text
            from agents.reading.workbooks import workbook_grids

            return grids_as_text(*workbook_grids(data, job))
        case "image":
            from agents.reading.pictures import read_picture

            return read_picture(data, job)
        case "epub":
            from agents.reading.epub import read_epub

            return read_epub(data, job)
        case "eml" | "msg":
            from agents.reading.mail import read_eml, read_msg

            return (read_eml if kind == "eml" else read_msg)(data, job, _extract)
        case _:
            from agents.reading.converted.document import read_converted

            return read_converted(data, kind, job)


def _extract_text(text: str, job: Job) -> Extract:
    match kinds.text_kind(text, job):
        case "html":
            from agents.reading.html.webpage import read_html

            return read_html(text, job)
        case "markdown":
            from agents.reading.markdown import read_markdown

            return read_markdown(text)
        case "csv":
            from agents.reading.frames import grids_as_text

            return grids_as_text([csv_grid(text)])
        case "json":
            return read_json(text)
        case _:
            return read_plain(text)
