"""What a chunk's `terms` hold.

They name its collection, its file's title, its headings and its words. The marks that tell
these apart are signs that no word's term contains.
"""

import re
from itertools import pairwise
from uuid import UUID

from agents.reading.tidy import SENTENCE_END
from agents.text.words import terms

COLLECTION_MARK, TITLE_MARK, HEADING_MARK = "¤", "§", "¶"
MAX_TITLE_TERMS, MAX_HEADING = 20, 80
NUMBERING = re.compile(r"^(?:[^\W\d]+\s)?(?:(?:\d+|[A-Z]+)\.)+\s")  # "2.1. " or "Chapter 3. "


def collection_term(collection_id: UUID | str) -> str:
    return COLLECTION_MARK + UUID(str(collection_id)).hex


def file_terms(collection_id: UUID, name: str, title: str) -> list[str]:
    """The terms that every chunk of a file shares."""
    stem = name.rpartition("/")[2].rsplit(".", 1)[0]
    words = list(dict.fromkeys(terms(f"{NUMBERING.sub('', title)} {stem}")))[:MAX_TITLE_TERMS]
    return [collection_term(collection_id), *(TITLE_MARK + word for word in words)]


def text_terms(text: str) -> list[str]:
    """A term for each heading that opens some prose, then the terms of the words."""
    headings = [
        "".join(HEADING_MARK + word for word in terms(NUMBERING.sub("", line)))
        for line, following in pairwise(text.split("\n\n"))
        if _is_heading(line, following)
    ]
    return [*filter(None, headings), *terms(text)]


def _is_heading(line: str, following: str) -> bool:
    is_label = len(line) <= MAX_HEADING and "\n" not in line and line[-1:] not in ";,"
    return is_label and not SENTENCE_END.search(line) and is_prose(following)


def is_prose(line: str) -> bool:
    return len(line) > 30 and bool(SENTENCE_END.search(line[-4:]))
