"""What a chunk's `terms` hold.

They name its collection, its file's title, its headings and its words. The marks that tell
these apart are signs that no word's term contains.
"""

import re
from uuid import UUID

from agents.evidence.records import Segment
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


def text_terms(part: Segment) -> list[str]:
    """A term for the heading that it stands under, then the terms of its headings and words."""
    nearest = NUMBERING.sub("", part.heading.rpartition(" > ")[2])[:MAX_HEADING]
    name = "".join(HEADING_MARK + word for word in terms(nearest))
    above = [] if part.text.startswith(nearest) else terms(nearest)
    return [*filter(None, [name]), *above, *terms(part.text)]


def is_prose(line: str) -> bool:
    return len(line) > 30 and bool(SENTENCE_END.search(line[-4:]))
