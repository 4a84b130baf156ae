"""The outline that a request gives for its report."""

import re
from collections.abc import Sequence

from agents.text.words import fold, words_in

MOST_HEADINGS, LONGEST_HEADING = 40, 120

CUE = (
    r"\b(?:(?:sub)?headings|headers|sections|chapters|outline|structure|überschriften|abschnitten?"
    r"|gliederung|заголовк\w+|раздел\w+|titres|secciones|apartados)\b"
)
# "Under these five headings:" introduces an outline, and "the structure of DNA:" does not.
LEAD_IN = re.compile(
    r"(?:(?:^|(?<=[.!?\n]))\s*(?:my |our )?"
    r"|,?\s*\b(?:under|with|use|using|follow|following|in|into|mit|unter|с|avec|con)\s+"
    r"(?:(?:exactly|the|these|this|following|named|my|den|diesen|folgenden|\d+|two|three|four"
    r"|five|six|seven|eight|nine|ten)\s+){0,4}(?:section )?)"
    rf"(?P<cue>{CUE})(?:,? in (?:this|that) order| (?:it )?(?:as follows|like this))?"
    r"\s*(?P<colon>:\s*)?",
    re.I | re.M,
)
LISTED = re.compile(r"\s*(?:#{1,4}|[-*•]|\d{1,2}[.)])\s+(.+)")
QUOTED = re.compile(r'["“«„]([^"”»“\n]+)["”»“]')
LAST_JOINT = re.compile(r"\s(?:and|und|и|et|y)\s")


def headings_asked(question: str) -> list[str]:
    return _outline(question)[0]


def without_headings(question: str) -> str:
    _, start, end = _outline(question)
    return question[:start] + question[end:]


def could_be_headings(question: str, headings: Sequence[str]) -> bool:
    """Whether the request speaks of an outline and spells these out, in this order.

    Where an outline was found, they may divide its words differently but not drop any.
    """
    found = headings_asked(question)
    cue = re.search(rf"{CUE}(?! (?:of|the)\b)(?!.*\?$)", question, re.I)
    if not (_is_outline(headings) and (found or cue)):
        return False
    text, place = f" {' '.join(words_in(question[cue.end() if cue and not found else 0 :]))} ", 0
    for heading in (f" {' '.join(words_in(heading))} " for heading in headings):
        if (place := text.find(heading, place)) < 0:
            return False
        place += len(heading) - 1
    theirs, ours = (words_in(LAST_JOINT.sub(" ", " ".join(h))) for h in (headings, found))
    return not found or theirs == ours


def _outline(question: str) -> tuple[list[str], int, int]:
    """The headings, and where the words that give them start and end."""
    for lead in LEAD_IN.finditer(question):
        rest = question[lead.end() :]
        on_lines = "\n" in (lead["colon"] or "") or question[lead.end("cue") :].startswith("\n")
        if on_lines or (LISTED.match(rest) and "\n" in rest.strip()):
            headings, size = _lines(rest)
        elif lead["colon"] or QUOTED.match(rest) or _needs_no_colon(lead, rest):
            headings, size = _run_in(rest)
        else:
            continue
        if _is_outline(headings := [h.strip(" .*_") for h in headings if h.strip(" .*_")]):
            return headings, lead.start(), lead.end() + size
    marked = list(re.finditer(r"^##\s+(.+)", question, re.M))
    if _is_outline(headings := [match[1].strip() for match in marked]):
        # Text under such headings is a request with parts, not an outline.
        between = question[marked[0].start() : marked[-1].end()]
        if len(list(filter(str.strip, between.splitlines()))) == len(marked):
            return headings, marked[0].start(), marked[-1].end()
    return [], 0, 0


def _needs_no_colon(lead: re.Match[str], rest: str) -> bool:
    """True of "under the headings Costs and Risks", and not of "under Sections II and III"."""
    is_plain = "head" in lead["cue"].lower() or re.search(r"\bthe(?:se)? ", lead[0], re.I)
    return bool(is_plain) and rest[:2].istitle() and rest[:2].isalpha()


def _lines(text: str) -> tuple[list[str], int]:
    headings, size = [], 0
    is_listed = bool(LISTED.match(text))
    for line in text.splitlines(keepends=True):
        if item := LISTED.match(line):
            headings.append(item[1])
        elif line.strip() and not is_listed and not line.rstrip().endswith("."):
            headings.append(line.strip())
        elif line.strip() or not is_listed:
            break
        size += len(line)
    return headings, size


def _run_in(text: str) -> tuple[list[str], int]:
    sentence = re.split(r"(?<!\b\d)\.(?:\s|$)|\n", text, maxsplit=1)[0]
    if len(quoted := QUOTED.findall(sentence)) > 1:
        return [heading.strip(",;") for heading in quoted], len(sentence)
    numbered = re.split(r"(?:^|\s)\(?\d{1,2}[.)]\s", sentence)[1:]
    if len(numbered) > 1:
        return [re.sub(r"[,;]?(?: and)?$", "", h.strip()) for h in numbered], len(sentence)
    *headings, last = re.split(r"\s*[;|]\s*" if re.search("[;|]", sentence) else r",\s*", sentence)
    if LAST_JOINT.match(f" {last}"):
        headings.append(last.partition(" ")[2])
    else:
        headings += [last] if re.search("[;|]", sentence) else LAST_JOINT.split(last, maxsplit=1)
    return headings, len(sentence)


def _is_outline(headings: Sequence[str]) -> bool:
    distinct = {fold(heading) for heading in headings if 0 < len(heading) <= LONGEST_HEADING}
    return 2 <= len(distinct) == len(headings) <= MOST_HEADINGS
