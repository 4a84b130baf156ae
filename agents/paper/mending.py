"""Repairs to the Markdown that models write, made line by line before it is parsed."""

import re
from collections.abc import Iterator
from itertools import groupby

from agents.paper.markup import printable
from agents.text.links import has_link

HEADING = re.compile(r" {0,3}(#{1,6})[ \t]+(.*)")
_FENCE = re.compile(r"\s*(`{3,}(?=[^`]*$)|~{3,})(.*)")
_WRAPPED = re.compile(r"\s*(`{3,})(?:markdown|md)[ \t]*\n(.*?)(?:\n\1\s*)?", re.DOTALL)
_RULE_CELL = re.compile(r"\s*:?[-–—=]+:?\s*")
_REFERENCES = re.compile(
    r"[\W\d]*(?:(?:references?|sources?|citations|bibliography|footnotes|works cited)"
    r"(?: (?:cited|used|list|and references|and links))?|quellen(?:angaben|verzeichnis)?"
    r"|literatur(?:verzeichnis)?|referenzen|источники|ссылки|(?:список )?литератур[аы]"
    r"|список источников|манбаъҳо|сарчашмаҳо|адабиёт|参考文献|参考资料|参考資料|(?:资料)?来源|出典"
    r"|المراجع|المصادر|références|bibliographie|referencias|fuentes|bibliografía)[\s*_:：#]*",
    re.IGNORECASE,
)
_ENTRY = re.compile(r"\s*(?:[-*+•|]|\d+[.)]|[*_]*[\[【(]\^?[Pp]?\d+|P\d+\b)")
_CITING_PROSE = re.compile(r"\w.{20,}[\[【(][Pp]\d+")
_FOOTNOTE = re.compile(r" {0,3}\[\^\w+\]:")


def lines_of(markdown: str) -> Iterator[tuple[str, bool]]:
    """Each line, and whether it belongs to a code fence."""
    markdown = re.sub(r"\r\n?", "\n", printable(markdown))
    if wrapped := _WRAPPED.fullmatch(markdown):
        markdown = wrapped[2]
    fence = ""
    for line in markdown.split("\n"):
        found = _FENCE.match(line)
        yield line, bool(fence or found)
        if found and not fence:
            fence = found[1]
        elif found and found[1].startswith(fence) and not found[2].strip():
            fence = ""


def is_reference_heading(text: str) -> bool:
    return bool(_REFERENCES.fullmatch(text))


def mend(markdown: str, keep_references: bool = False) -> str:
    """Drop a model's own list of references, and make its tables and bullets well formed."""
    mended: list[str] = []
    lines = list(lines_of(markdown))
    if not keep_references:
        lines = [x for x in _without_references(lines) if x[1] or not _FOOTNOTE.match(x[0])]
    for (is_code, is_table), group in groupby(lines, lambda x: (x[1], x[0].lstrip()[:1] == "|")):
        run = [line for line, _ in group]
        if is_code:
            mended += run
        elif is_table and len(run) > 1 and not _is_rule(_cells(run[0])):
            mended += ["", *_table(run), ""]
        else:
            mended += (re.sub(r"^(\s*)• ?", r"\1- ", x) for x in run)
    return "\n".join(mended)


def _without_references(lines: list[tuple[str, bool]]) -> Iterator[tuple[str, bool]]:
    skip_to = 0
    for index, (line, is_code) in enumerate(lines):
        if index < skip_to:
            continue
        labelled = HEADING.match(line) or line.rstrip().endswith((":", "：", "**"))
        if labelled and not is_code and is_reference_heading(line):
            ends = (i for i in range(index + 1, len(lines)) if _opens_section(*lines[i]))
            end = next(ends, len(lines))
            # A section called "Sources" may also be about sources, and then it cites passages.
            prose = next((i for i in range(index + 1, end) if _is_prose(lines[i][0])), end)
            if prose == end or any(_ENTRY.match(text) for text, _ in lines[index + 1 : prose]):
                skip_to = prose
                continue
        yield line, is_code


def _opens_section(line: str, is_code: bool) -> bool:
    return not is_code and bool(HEADING.match(line))


def _is_prose(line: str) -> bool:
    return bool(_CITING_PROSE.match(line)) and not _ENTRY.match(line) and not has_link(line)


def _cells(line: str) -> list[str]:
    return re.split(r"(?<!\\)\|", re.sub(r"^\||(?<!\\)\|$", "", line.strip()))


def _is_rule(cells: list[str]) -> bool:
    return all(map(_RULE_CELL.fullmatch, cells))


def _table(lines: list[str]) -> list[str]:
    """Give a table its rule, and keep the cells that Markdown would cut from a long row."""
    header, *rows = (cells for cells in map(_cells, lines) if not _is_rule(cells))
    last = len(header) - 1
    rows = [[*row[:last], " ".join(row[last:])] for row in rows]
    return [f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *rows)]
