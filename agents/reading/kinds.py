"""Telling what a file is from its content. Its name only settles what the content cannot."""

import io
import re
import zlib
from contextlib import suppress
from typing import Literal, get_args
from zipfile import BadZipFile, ZipFile

from agents.reading.archives import open_archive
from agents.reading.job import Job

ZIP, OLE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
READABLE = "Save it as PDF, DOCX, PPTX, HTML, Markdown, text, CSV or XLSX."
IMAGE = re.compile(
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\x00|MM\x00\*|RIFF....WEBP|BM....\0\0\0\0", re.DOTALL
)
RTF = re.compile(rb"(?:\xef\xbb\xbf)?\s*\{\\rtf")
MAIL_HEADERS = re.compile(rb"(?:\xef\xbb\xbf)?(?:From .*\n)?(?:[\w-]+:.*\n(?:[ \t].*\n)*+)++\n")
PDF = re.compile(rb"\A\s*%PDF-|%PDF-\d\.\d\s*[\r\n](%|\d+ \d+ obj)")
WORKBOOK_STREAM = re.compile(rb"(?:W\0o\0r\0k\0b|B)\0o\0o\0k\0\0\0")

HTML_START = re.compile(
    r"\s*+(?:(?:<\?xml[^>]*+>|<!--.*?-->)\s*+)*+<(?:!doctype\s+html|html|head|body|meta|title)\b",
    re.IGNORECASE | re.DOTALL,
)
JSON_START = re.compile(r'\s*(?:\[\s*)*(?:\{\s*"|\[\s*")')
HTML_TAG = re.compile(r"</(?:p|div|h[1-6]|td|li|article|body|span|a)>|<(?:p|br)\s*/?>", re.I)
MARKDOWN_SIGN = re.compile(r"^#{1,6} \S|^```|\]\(https?://|\*\*\w[^*\n]{0,80}\*\*", re.MULTILINE)

TextKind = Literal["html", "markdown", "json", "csv", "text"]
Converted = Literal["doc", "docx", "odt", "odp", "ppt", "pptx", "rtf"]
Kind = Converted | Literal["pdf", "workbook", "epub", "eml", "msg", "image", "text"]

# Each kind by a member that its archives have, or by the name of a stream.
MEMBERS: dict[str, Kind] = {
    "word/document": "docx",
    "ppt/presentation.xml": "pptx",
    "META-INF/container.xml": "epub",
}
STREAMS: dict[str, Kind] = {
    "__properties_version1.0": "msg",
    "WordDocument": "doc",
    "PowerPoint Document": "ppt",
}


def is_pdf(data: bytes) -> bool:
    return not data.startswith(ZIP) and bool(PDF.search(data[:1100]))


def is_binary_document(data: bytes) -> bool:
    return is_pdf(data) or data.startswith((ZIP, OLE)) or bool(IMAGE.match(data))


def is_workbook(data: bytes) -> bool:
    """XLSX, XLSB, ODS or XLS."""
    if data.startswith(OLE):
        # A document or a slide show may hold a workbook, which is then not its own stream.
        others = ("WordDocument", "PowerPoint Document", "__substg1.0_")
        is_other = any(name.encode("utf-16-le") in data for name in others)
        return not is_other and bool(WORKBOOK_STREAM.search(data))
    with suppress(BadZipFile, KeyError, RuntimeError, zlib.error, EOFError):
        if data.startswith(ZIP):
            archive = ZipFile(io.BytesIO(data))
            if {"xl/workbook.xml", "xl/workbook.bin"} & set(archive.namelist()):
                return True
            return b"opendocument.spreadsheet" in archive.open("mimetype").read(100)
    return False


def kind_of(data: bytes, job: Job) -> Kind:
    """Raises UnreadableFile for the kinds that people often mistake for something readable."""
    if is_workbook(data):
        return "workbook"
    if data.startswith(ZIP):
        return _archive_kind(data, job)
    if data.startswith(OLE):
        return _compound_kind(data, job)
    if data.startswith(b"\x1f\x8b"):
        raise job.unreadable("is a compressed archive. Unpack it and add the files inside.")
    if IMAGE.match(data):
        return "image"
    if RTF.match(data):
        return "rtf"
    if _is_mail(data, job):
        return "eml"
    return "pdf" if is_pdf(data) else "text"


def _archive_kind(data: bytes, job: Job) -> Kind:
    archive = open_archive(data, job)
    names = archive.namelist()
    for member, kind in MEMBERS.items():
        if any(name.startswith(member) for name in names):
            return kind
    stated = archive.read("mimetype") if "mimetype" in names else b""
    if b"opendocument.text" in stated:
        return "odt"
    if b"opendocument.presentation" in stated:
        return "odp"
    raise job.unreadable(f"is an archive or another kind that Footnote does not read. {READABLE}")


def _compound_kind(data: bytes, job: Job) -> Kind:
    import olefile

    try:
        with olefile.OleFileIO(io.BytesIO(data)) as file:
            if file.exists("EncryptedPackage"):
                raise job.encrypted()
            found = [kind for stream, kind in STREAMS.items() if file.exists(stream)]
    except (OSError, ValueError):
        raise job.damaged() from None
    if not found:
        raise job.unreadable(f"is not a kind of file that Footnote reads. {READABLE}")
    return found[0]


def _is_mail(data: bytes, job: Job) -> bool:
    """A memo that opens with "From:" and "To:" is not, unless it is named as mail."""
    head = MAIL_HEADERS.match(re.sub(rb"\r\n?", b"\n", data[:200_000]))
    by_program = head and re.search(rb"(?im)^(?:mime-version|message-id|received):", head[0])
    return bool(by_program or (head and suffix(job) == "eml"))


def not_text(job: Job) -> Exception:
    if suffix(job) in ("pdf", "xlsx", "xls", "ods", "epub", "msg", *get_args(Converted)):
        return job.damaged()
    return job.unreadable(f"is not a kind of file that Footnote reads. {READABLE}")


def suffix(job: Job) -> str:
    return job.name.rpartition(".")[2].lower()


def text_kind(text: str, job: Job) -> TextKind:
    head, ending = text[:20_000], suffix(job)
    media_type = job.media_type.partition(";")[0].strip().lower()
    if HTML_START.match(head):
        return "html"
    if ending in ("md", "markdown") and "html" not in media_type:
        return "markdown"
    named_html = "html" in media_type or ending in ("html", "htm", "xhtml")
    if (named_html and re.search(r"<[a-zA-Z!]", head)) or (
        head.lstrip().startswith("<") and HTML_TAG.search(head)
    ):
        return "html"
    if JSON_START.match(head) or ending in ("json", "jsonl"):
        return "json"
    if ending in ("csv", "tsv") or media_type in ("text/csv", "text/tab-separated-values"):
        return "csv"
    if media_type == "text/markdown" or len(MARKDOWN_SIGN.findall(head)) >= 3:
        return "markdown"
    return "csv" if _is_delimited(head) else "text"


def _is_delimited(head: str) -> bool:
    lines = [line for line in head.splitlines()[:30] if line.strip()]
    # Prose puts a space after its commas; a table does not.
    counts = ({len(re.findall(mark, line)) for line in lines} for mark in (r"\S\t", r";\S", r",\S"))
    ends_sentences = any(line.endswith(".") for line in lines[:1])
    return len(lines) >= 3 and not ends_sentences and any(len(c) == 1 and c != {0} for c in counts)
