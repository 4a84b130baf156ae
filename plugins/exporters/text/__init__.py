"""The plain text whose SHA-256 a published report carries."""

from agents.api import (
    Block,
    Bullets,
    Code,
    Exporter,
    Figure,
    Heading,
    Paper,
    Paragraph,
    Sentence,
    Table,
)
from plugins.exporters.text.columns import lay_out, width

# The checksum covers everything above this line, which occurs once at most.
RULE = "_" * 72


class Text(Exporter):
    """Plain UTF-8 text that reads well in any editor."""

    name = "txt"
    title = "Plain text"
    api_version = 1
    media_type = "text/plain; charset=utf-8"

    def export(self, paper: Paper) -> bytes:
        paper = paper.printable()
        text = "\n\n".join(part for part in _parts(paper) if part) + "\n"
        if paper.sha256:
            sign_off = "\n".join(paper.sign_off_lines)
            text += f"{RULE}\n\n{_heading(paper.label('sign_offs'))}\n\n{sign_off}\n"
        return text.encode()


def _parts(paper: Paper) -> list[str]:
    parts = [_heading(paper.title, 1), paper.notice]
    parts += [paper.tally] if paper.draft.claims else []
    parts += [_block(paper, block) for block in paper.body]
    if paper.references:
        parts.append(_heading(paper.label("sources")))
    for number, origin in enumerate(paper.references, 1):
        lines = [origin.title or origin.location, paper.describe(origin)]
        lines += [origin.location] if origin.location != lines[0] else []
        label = f"[{number}] "
        parts.append(label + ("\n" + " " * len(label)).join(lines))
    return parts


def _block(paper: Paper, block: Block) -> str:
    # Prose is left unwrapped: editors fold it to their window, and a search finds any phrase.
    match block:
        case Heading():
            return _heading(_prose(paper, [block.sentence]), max(block.level, 2))
        case Paragraph():
            return _line(_prose(paper, block.sentences))
        case Bullets():
            return "\n".join(
                f"{sign} {_prose(paper, item.sentences)}"
                for sign, item in zip(block.signs, block.items, strict=True)
            )
        case Table():
            return _table(paper, block)
        case Code():
            return "\n".join(f"    {line}".rstrip() for line in block.text.split("\n"))
        case Figure():
            caption = _prose(paper, [paper.caption(block)])
            return f"{_line(caption)}\n\n{_table(paper, paper.tabulate(block))}".rstrip()


def _line(text: str) -> str:
    """Set in any text that would otherwise pass for a bullet or for the rule."""
    return f" {text}" if text.startswith(("- ", "___")) else text


def _heading(text: str, level: int = 2) -> str:
    underline = {1: "=", 2: "-"}.get(level, ".") * max(3, min(width(text), len(RULE)))
    return f"{_line(text)}\n{underline}"


def _prose(paper: Paper, sentences: list[Sentence]) -> str:
    pieces = []
    for sentence, citations in zip(sentences, paper.cite_once(sentences), strict=True):
        pieces += [sentence.text, "".join(map(str, citations))]
        pieces += (f"[{mark}]" for mark in paper.marks(sentence))
    return " ".join(piece for piece in pieces if piece)


def _table(paper: Paper, table: Table) -> str:
    grid = paper.grid(table)
    header, *rows = ([_prose(paper, [c]) for c in cells] for cells in (grid.header, *grid.rows))
    lines = lay_out(header, rows, grid.numeric)
    lines += ["", _prose(paper, [grid.source])] if grid.source else []
    return "\n".join(f"  {line}".rstrip() for line in lines)
