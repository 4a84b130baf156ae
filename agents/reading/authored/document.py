"""Hand a document to the reader that keeps most of its markup. This runs in a reading process."""

import re
from collections.abc import Callable
from typing import cast, get_args

from agents.reading import kinds
from agents.reading.authored import markup
from agents.reading.authored.flat import pieces_of
from agents.reading.authored.office import read_office
from agents.reading.authored.pieces import Authored
from agents.reading.decoding import decode
from agents.reading.job import Extract, Job

# Pasted text has no suffix to go by, and one of these is enough to lose by reading it as plain.
MARKDOWN_SIGN = re.compile(
    r"\[[^\[\]\n]+\]\([^\s()]+[^\n]{0,300}?\)|^#{1,6} \S|^\[[^\]\n]+\]: \S"
    r"|^[ :|-]*-\s?\|[ :|-]*$|^```",
    re.MULTILINE,
)


def read_authored(data: bytes, job: Job, extract: Callable[[bytes, Job], Extract]) -> Authored:
    kind: str = kinds.kind_of(data, job)
    warning = ""
    if kind == "text":
        text = re.sub(r"\r\n?", "\n", decode(data, job))
        kind = kinds.text_kind(text, job)
        kind = "markdown" if kind == "text" and MARKDOWN_SIGN.search(text) else kind
    if kind in get_args(kinds.Converted):
        pieces, warning = read_office(data, cast(kinds.Converted, kind), job)
    elif kind in ("html", "markdown"):
        pieces = (markup.read_html if kind == "html" else markup.read_markdown)(text)
    else:
        flat = extract(data, job)
        pieces, warning = pieces_of(flat), flat.warning
    if not (pieces := [piece for piece in pieces if piece.text]):
        raise job.empty()
    return Authored(job.name, kind, pieces, warning)
