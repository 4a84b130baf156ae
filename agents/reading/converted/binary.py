"""Word's and PowerPoint's formats before 2007, whose text cannot be rewritten in place."""

import io
import re
import struct
from collections.abc import Iterator

import olefile

from agents.reading.converted.prepared import Prepared

# Places in a Word file's opening block, and the codes of character properties, from [MS-DOC].
FLAGS, LENGTHS, FORMAT_PAGES, FONTS, PIECES = 0x0A, 0x4C, 0xFA, 0x112, 0x1A2
SUPERSCRIPT, STRIKE = b"\x48\x2a\x01", b"\x37\x08\x01"
HIDDEN = re.compile(rb"\x3c\x08[\x01\x81]|\x53\x2a\x01")
SYMBOL, FONT = b"\x09\x6a", b"\x4f\x4a"
PAGE_SIZE = 512
FIELD = re.compile("\x13[^\x13\x14\x15]*[\x14\x15]")


def prepare_doc(data: bytes) -> tuple[Prepared, bytes | None]:
    """The file, and a copy that has its superscripts struck out, if it has any.

    anydoc reports what is struck out, so the difference between the two shows them.
    """
    with olefile.OleFileIO(io.BytesIO(data)) as file:
        main, title = file.openstream("WordDocument").read(), _title(file)
        (flags,) = struct.unpack_from("<H", main, FLAGS)
        name = "1Table" if flags & 0x200 else "0Table"
        if flags & 0x100 or not file.exists(name):  # anydoc names the cause.
            return Prepared(data), None
        table = file.openstream(name).read()
        has_equations = any("Equation Native" in path for path in file.listdir())
    start, size = struct.unpack_from("<II", main, FORMAT_PAGES)
    count = (size - 4) // 8
    numbers = struct.unpack_from(f"<{count}I", table, start + 4 * (count + 1))
    symbols = [SYMBOL, *(FONT + struct.pack("<H", font) for font in _symbol_fonts(main, table))]
    plain, marked, has_symbols = data, data, False
    for page in (main[n * PAGE_SIZE : (n + 1) * PAGE_SIZE] for n in numbers):
        edge = 5 * page[-1] + 4  # The properties follow the list of the runs that have them.
        looks = HIDDEN.sub(STRIKE, page[edge:])
        has_symbols = has_symbols or any(code in looks for code in symbols)
        if looks != page[edge:]:
            plain = plain.replace(page, page[:edge] + looks)
        if (struck := looks.replace(SUPERSCRIPT, STRIKE)) != page[edge:]:
            marked = marked.replace(page, page[:edge] + struck)
    lost = [kind for kind, has in (("equations", has_equations), ("symbols", has_symbols)) if has]
    warning = (
        f"has {' and '.join(lost)} that may be lost or misread in a DOC file. Save it as DOCX."
    )
    prepared = Prepared(plain, title, _margins(main, table), warning if lost else "")
    return prepared, None if marked == plain else marked


def prepare_ppt(data: bytes) -> Prepared:
    with olefile.OleFileIO(io.BytesIO(data)) as file:
        warning = (
            "is in PowerPoint's old format, in which superscripts and struck-out words "
            "read as plain text and slides have no numbers. Save it as PPTX."
        )
        return Prepared(data, _title(file), warning=warning)


def _title(file: olefile.OleFileIO) -> str:
    stated = file.get_metadata()
    title = stated.title or b""
    try:
        return title if isinstance(title, str) else title.decode(f"cp{stated.codepage % 65536}")
    except (LookupError, UnicodeError, TypeError):
        return ""


def _symbol_fonts(main: bytes, table: bytes) -> Iterator[int]:
    start, size = struct.unpack_from("<II", main, FONTS)
    at, number = start + 4, 0
    while at < start + size:
        if table[at + 40 : at + 54] == "Symbol\0".encode("utf-16-le"):
            yield number
        at, number = at + table[at] + 1, number + 1


def _margins(main: bytes, table: bytes) -> list[str]:
    body, notes, margins = struct.unpack_from("<3I", main, LENGTHS)
    text = "".join(_pieces(main, table))[body + notes : body + notes + margins] if margins else ""
    return FIELD.sub("", text).split("\r")


def _pieces(main: bytes, table: bytes) -> Iterator[str]:
    (at,) = struct.unpack_from("<I", main, PIECES)
    while table[at] == 1:
        at += 3 + struct.unpack_from("<H", table, at + 1)[0]
    count = (struct.unpack_from("<I", table, at + 1)[0] - 4) // 12
    edges = struct.unpack_from(f"<{count + 1}I", table, at + 5)
    for number in range(count):
        (place,) = struct.unpack_from("<I", table, at + 5 + 4 * (count + 1) + 8 * number + 2)
        length = edges[number + 1] - edges[number]
        if place & 0x40000000:
            place = (place & 0x3FFFFFFF) // 2
            yield main[place : place + length].decode("cp1252", "replace")
        else:
            yield main[place : place + 2 * length].decode("utf-16-le", "replace")
