"""Bytes to text, in whatever encoding a file was saved."""

import codecs
import re
from collections.abc import Iterator
from contextlib import suppress

from agents.reading.job import Job
from agents.reading.kinds import not_text

# What people's programs save in. Left to choose among all that it knows, chardet errs more.
ENCODINGS = [
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252", "cp1251"),
    *("cp932", "gb18030", "big5", "euc_jp", "cp949", "cp1250", "cp1256", "koi8_r", "cp866"),
    *("cp1253", "cp1254", "cp1255", "cp1257", "cp874", "mac_roman", "cp850"),
]
# Browsers read these labels as the wider Windows sets, and pages rely on that.
WIDER = {
    "ascii": "cp1252",
    "iso8859-1": "cp1252",
    "shift_jis": "cp932",
    "gb2312": "gb18030",
    "gbk": "gb18030",
    "euc_kr": "cp949",
}
HEADER_CHARSET = re.compile(r"charset\s*=\s*[\"']?([\w-]+)", re.IGNORECASE)
PAGE_CHARSET = re.compile(
    rb"<(?:meta[^>]{0,300}?charset|\?xml[^>]{0,99}?encoding)\s*=\s*[\"']?([\w-]+)", re.IGNORECASE
)
CONTROL = re.compile("[\x00-\x08\x0e-\x19\x1c-\x1f\ufffd]")
TERMINAL_COLOUR = re.compile(r"\x1b\[[0-9;]*m")
HALF_OF_UTF16 = re.compile(rb"[\x00-\x06]")
SAMPLE = 64 * 1024


def decode(data: bytes, job: Job) -> str:
    """Decode a file, with "\\n" for every line ending. Raises UnreadableFile if it is not text."""
    text = TERMINAL_COLOUR.sub("", _decode(data, job.media_type).rstrip("\x00\x1a"))
    sample = text[:SAMPLE]
    if len(CONTROL.findall(sample)) > max(3, len(sample) / 25):
        raise not_text(job)
    return text.replace("\0", "").replace("\r\n", "\n").replace("\r", "\n").lstrip("\ufeff")


def _decode(data: bytes, media_type: str) -> str:
    # Text in another encoding is never UTF-8 by chance, whereas labels are often wrong.
    text = data.decode("utf-8", "replace")
    broken, wide = text.count("\ufffd"), len(text) - len(text.encode("ascii", "ignore"))
    if 6 * broken <= wide and not HALF_OF_UTF16.search(data[:SAMPLE].rstrip(b"\0\n")):
        return text
    for encoding in _declared(data, media_type):
        with suppress(UnicodeError, LookupError):
            return data.decode(encoding)
    import chardet

    found = chardet.detect(data, max_bytes=len(data), include_encodings=ENCODINGS)
    return data.decode(found["encoding"] or "utf-8", "replace")


def _declared(data: bytes, media_type: str) -> Iterator[str]:
    labels = HEADER_CHARSET.findall(media_type)
    labels += [label.decode() for label in PAGE_CHARSET.findall(data[:8192])[:1]]
    for label in labels:
        with suppress(LookupError):
            name = codecs.lookup(label).name
            # A byte order mark outranks any label, and alone can declare UTF-16.
            is_marked = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
            if not is_marked and not re.match(r"utf-(16|32|7)|.*escape|punycode|idna", name):
                yield WIDER.get(name, name)
