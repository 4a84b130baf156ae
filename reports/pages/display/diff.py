"""What changed between two revisions, word by word."""

import re
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import Literal

from agents.text.words import UNSPACED
from reports.models import Revision

# Scripts that are written without spaces are compared character by character.
_TOKEN = re.compile(rf"\s+|\[P\d+\]|[^\W{UNSPACED}]+|.", re.DOTALL)
# Past this, exact matching takes seconds, so the commonest tokens no longer start a match.
MOST_EXACT_TOKENS = 3000

Piece = tuple[Literal["same", "del", "ins"], str]


@dataclass
class ChangedStretch:
    """A changed stretch of paragraphs, and the heading that it stands under."""

    heading: str
    pieces: list[Piece]


def changes_between(old: Revision, new: Revision) -> list[ChangedStretch]:
    before, after = _lines(old), _lines(new)
    changes = []
    for tag, i, j, k, m in SequenceMatcher(None, before, after, autojunk=False).get_opcodes():
        if tag != "equal":
            headings = [line for line in after[:k] if line.startswith("##")]
            is_own_heading = any(line.startswith("#") for line in before[i:j][:1] + after[k:m][:1])
            heading = "" if is_own_heading else _joined(headings[-1:])
            changes.append(
                ChangedStretch(heading, word_diff(_joined(before[i:j]), _joined(after[k:m])))
            )
    return changes


def word_diff(old: str, new: str) -> list[Piece]:
    before, after = _TOKEN.findall(old), _TOKEN.findall(new)
    is_long = len(before) + len(after) > MOST_EXACT_TOKENS
    pieces: list[Piece] = []
    removed = added = ""
    for tag, i, j, k, m in SequenceMatcher(None, before, after, autojunk=is_long).get_opcodes():
        was, now = "".join(before[i:j]), "".join(after[k:m])
        # A lone space between two changes would chop a new phrase into single words.
        if tag != "equal" or (was == " " and (removed or added)):
            removed, added = removed + was, added + now
        else:
            pieces += [("del", removed), ("ins", added), ("same", now)]
            removed = added = ""
    pieces += [("del", removed), ("ins", added)]
    return [piece for piece in pieces if piece[1]]


def _lines(revision: Revision) -> list[str]:
    from agents.paper.manuscript import write_manuscript

    if revision.kind != Revision.Kind.PLAN:
        return [line for line in write_manuscript(revision.draft).splitlines() if line.strip()]
    lines = [f"# {revision.plan.title}"]
    for section in revision.plan.sections:
        lines += [f"## {section.heading}", *section.queries]
    return lines


def _joined(lines: list[str]) -> str:
    return "\n".join(re.sub(r"^#+ ", "", line) for line in lines)
