"""CommonMark with pipe tables."""

import re
from functools import partial

from agents.api import (
    Block,
    Bullets,
    Citation,
    Code,
    Exporter,
    Figure,
    Heading,
    Paper,
    Paragraph,
    Sentence,
    Table,
    fenced,
    inline_markdown,
)

# Signs are escaped only where they could be markup. At either end of a text, they always could.
_MARKUP = re.compile(
    r"""
    ` | \\(?![^\W_]|[ ])
    | (?<![ ])\* | \*(?![ ])
    | (?<![^\W_])_ | _(?![^\W_])
    | \[(?=\s*\d+\s*\]|[\^\[]) | \](?=[(\[])
    | <(?![ =\d]) | &(?=\#?\w+;)
    | (?<=[^\s(])~ | ~(?![\d$€£])
    """,
    re.VERBOSE,
)
# A dollar sign can close a formula unless a space precedes it or a digit follows.
_DOLLAR = re.compile(r"(?<!\s)\$(?!\d)")
_BLOCK_START = re.compile(r"^(\d+(?=[.)](?: |$))|(?=[>\[]|#+(?: |$)|[-+](?: |$)|-[- ]*$))")
_HEADING_END = re.compile(r"(?:^|(?<= ))#+$")
# Many viewers make a link of anything that looks like an address.
_ADDRESS = re.compile(r":(?=//)|(?<=\bwww)\.|@(?! )", re.IGNORECASE)


class Markdown(Exporter):
    """Markdown for wikis and repositories. Charts are given as their numbers."""

    name = "md"
    title = "Markdown"
    api_version = 1
    media_type = "text/markdown; charset=utf-8"

    def export(self, paper: Paper) -> bytes:
        paper = paper.printable()
        return ("\n\n".join(part for part in _parts(paper) if part) + "\n").encode()


def _parts(paper: Paper) -> list[str]:
    parts = [_heading(1, _escape(paper.title))]
    parts += [f"> {_opening(_escape(paper.notice))}"] if paper.notice else []
    parts += [f"*{_escape(paper.tally)}*"] if paper.draft.claims else []
    parts += [_block(paper, block) for block in paper.body]
    entries, targets = [], []
    for number, origin in enumerate(paper.references, 1):
        address = origin.url.replace("|", "%7C")
        location = f"<{address}>" if origin.is_web else _escape(origin.location)
        title = "" if origin.title == origin.location else _escape(origin.title)
        facts = [title, location, _escape(paper.describe(origin))]
        entries.append(f"{number}. " + _opening(" · ".join(fact for fact in facts if fact)))
        if origin.is_web:
            # A destination, unlike a link in angle brackets, is searched for entities.
            target = re.sub(r"&(?=#?\w+;)", r"\\&", address)
            targets.append(f"[{number}]: <{target}>")
    if entries:
        parts += [_heading(2, _escape(paper.label("sources"))), "\n".join(entries)]
    if paper.sha256:
        parts += ["---", _heading(2, _escape(paper.label("sign_offs")))]
        parts += [_opening(_escape(line)) for line in paper.sign_off_lines]
    return [*parts, "\n".join(targets)]


def _block(paper: Paper, block: Block) -> str:
    match block:
        case Heading():
            return _heading(min(max(block.level, 2), 6), _inline(paper, [block.sentence]))
        case Paragraph():
            return _prose(paper, block.sentences)
        case Bullets():
            return "\n".join(
                f"{sign} {_prose(paper, item.sentences)}"
                for sign, item in zip(block.signs, block.items, strict=True)
            )
        case Table():
            return _table(paper, block)
        case Code():
            return fenced(block.text, block.language)
        case Figure():
            caption = _prose(paper, [paper.caption(block)])
            return f"{caption}\n\n{_table(paper, paper.tabulate(block))}"


def _escape(text: str, dollars: int | None = None) -> str:
    """`dollars` counts that sign in the whole line, if the text is only a part of one."""
    text = _ADDRESS.sub(r"\\\g<0>", _MARKUP.sub(r"\\\g<0>", text))
    could_pair = (text.count("$") if dollars is None else dollars) > 1
    return _DOLLAR.sub(r"\\$", text) if could_pair else text


def _opening(line: str) -> str:
    """Keep a line from starting a list, a quotation, a heading or a definition."""
    return _BLOCK_START.sub(r"\1\\", line)


def _heading(level: int, line: str) -> str:
    return f"{'#' * level} " + _HEADING_END.sub(r"\\\g<0>", line)


def _citation(paper: Paper, citation: Citation) -> str:
    number = citation.number
    link = f"[{number}]" if paper.references[number - 1].is_web else str(number)
    return f"[{link}, {_escape(citation.pages)}]" if citation.pages else f"[{link}]"


def _inline(paper: Paper, sentences: list[Sentence]) -> str:
    escape = partial(_escape, dollars=sum(sentence.text.count("$") for sentence in sentences))
    pieces = []
    for sentence, citations in zip(sentences, paper.cite_once(sentences), strict=True):
        pieces.append(inline_markdown(sentence.stretches, escape, links=True))
        pieces.append("".join(_citation(paper, citation) for citation in citations))
        pieces += (f"**[{_escape(mark)}]**" for mark in paper.marks(sentence))
    return " ".join(piece for piece in pieces if piece)


def _prose(paper: Paper, sentences: list[Sentence]) -> str:
    line = _inline(paper, sentences)
    return _opening(line) if sentences[0].text else line


def _table(paper: Paper, table: Table) -> str:
    grid = paper.grid(table)
    header, *rows = (
        [_inline(paper, [cell]).replace("|", r"\|") for cell in cells]
        for cells in (grid.header, *grid.rows)
    )
    rule = ["---:" if numeric else "---" for numeric in grid.numeric]
    lines = [f"| {' | '.join(cells)} |" for cells in (header, rule, *rows)]
    return "\n".join([*lines, "", _prose(paper, [grid.source])] if grid.source else lines)
