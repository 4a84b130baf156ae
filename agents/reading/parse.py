"""Hand a file to the reader for its kind. This runs inside a reading process.

Readers are imported on first use, so that a process holds only the libraries that it needs.
"""

from typing import Any

from agents.reading import kinds
from agents.reading.decoding import decode
from agents.reading.grids import Grid, csv_grid
from agents.reading.job import MEGABYTE, Extract, Job
from agents.reading.outline import parts_of
from agents.reading.tidy import one_line
from agents.reading.titles import title_from_name

MAX_TITLE = 300


def parse(data: bytes, job: Job) -> dict[str, Any]:
    if not data:
        raise job.empty()
    if not kinds.is_workbook(data):
        kinds.refuse_known_others(data, job)
    if job.want == "tables":
        from agents.reading.columns import typed_tables

        return {"tables": typed_tables(_grids(data, job), job)}
    extract = _extract(data, job)
    parts = parts_of(extract.pages)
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
    if kinds.is_workbook(data):
        from agents.reading.workbooks import workbook_grids

        return workbook_grids(data, job)[0]
    if kinds.is_binary_document(data):
        return []
    text = decode(data, job)
    return [csv_grid(text)] if kinds.text_kind(text, job) == "csv" else []


def _extract(data: bytes, job: Job) -> Extract:
    if kinds.is_workbook(data):
        from agents.reading.frames import grids_as_text
        from agents.reading.workbooks import workbook_grids

        return grids_as_text(*workbook_grids(data, job))
    if kinds.is_pdf(data):
        from agents.reading.pdf import read_pdf

        return read_pdf(data, job)
    if data.startswith(kinds.ZIP):
        return _extract_office(data, job)
    text = decode(data, job)
    match kinds.text_kind(text, job):
        case "html":
            from agents.reading.webpage import read_html

            return read_html(text, job)
        case "markdown":
            from agents.reading.markdown import read_markdown

            return read_markdown(text)
        case "csv":
            from agents.reading.frames import grids_as_text

            return grids_as_text([csv_grid(text)])
        case _:
            from agents.reading.plain import read_plain

            return read_plain(text)


def _extract_office(data: bytes, job: Job) -> Extract:
    from agents.reading.office import open_office
    from agents.reading.word import read_docx

    return read_docx(open_office(data, job))
