"""PDF through Typst. The report goes in as JSON, so none of its text is ever Typst source."""

import json
import re
import tempfile
from base64 import b64decode
from contextlib import suppress
from importlib.resources import files
from pathlib import Path
from typing import Any

from agents.api import (
    Block,
    Bullets,
    Code,
    Exporter,
    Figure,
    FootnoteError,
    Heading,
    Paper,
    Paragraph,
    Sentence,
    Table,
    chart_svg,
)
from plugins.exporters.pdf.fonts import families, missing_font

LONGEST_LINK = 8000  # Typst refuses more bytes than this.
# Text read from PDFs holds private-use codes, for which no font could be installed.
_PRIVATE_USE = re.compile("[\ue000-\uf8ff\U000f0000-\U0010ffff]")


class Pdf(Exporter):
    """A typeset article, in the archival PDF/A format."""

    name = "pdf"
    title = "PDF"
    api_version = 1
    media_type = "application/pdf"

    def export(self, paper: Paper) -> bytes:
        import typst

        paper = paper.printable()
        try:
            with suppress(typst.TypstError):
                return _typeset(paper)
            # Typst cannot shape some scripts, such as Thai, inside a picture, though it can in a
            # table. If a font is missing, this fails too.
            blocks = [part for block in paper.draft.blocks for part in _undrawn(paper, block)]
            paper.draft.blocks = blocks
            return _typeset(paper)
        except typst.TypstError as error:
            raise FootnoteError(
                missing_font(error.message)
                or f"The PDF could not be made: {error.message}. Choose another format."
            ) from error


def _typeset(paper: Paper) -> bytes:
    import typst

    article = _PRIVATE_USE.sub("\ufffd", json.dumps(_article(paper), ensure_ascii=False))
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "logo.png").write_bytes(b64decode(paper.letterhead.logo))
        return typst.compile(  # type: ignore[type-var]  # Its stub wants a root of bytes too.
            files(__name__).joinpath("article.typ").read_bytes(),
            root=folder,
            sys_inputs={"article": article},
            # PDF/A makes an error of a missing glyph, which would else print as a box.
            pdf_standards=["a-2b"],
            timestamp=int(paper.written_at.timestamp()),
        )


def _undrawn(paper: Paper, block: Block) -> list[Block]:
    if not isinstance(block, Figure):
        return [block]
    return [Paragraph(sentences=[paper.caption(block)]), paper.tabulate(block)]


def _article(paper: Paper) -> dict[str, Any]:
    language = paper.draft.language.partition("-")[0].lower()
    known = language.isascii() and language.isalpha() and len(language) in (2, 3)
    return {
        "title": paper.title,
        "site": paper.letterhead.name,
        "logo_width": paper.letterhead.logo_width,
        "draft_mark": paper.label("draft") if paper.form == "draft" else "",
        "language": language if known else "en",
        "rtl": paper.right_to_left,
        "fonts": families(language),
        "facts": paper.dateline,
        "notice": paper.notice,
        "blocks": [_block(paper, block) for block in paper.body],
        "labels": {key: paper.label(key) for key in ("sources", "sign_offs")},
        "sources": [
            {
                "title": origin.title,
                "details": paper.describe(origin),
                "location": origin.location,
                "web": origin.is_web and len(origin.url.encode()) <= LONGEST_LINK,
            }
            for origin in paper.references
        ],
        "sign_offs": paper.sign_off_lines,
    }


def _sentence(paper: Paper, sentence: Sentence) -> dict[str, Any]:
    return {
        "text": sentence.text,
        "stretches": [
            {
                "text": text,
                "kinds": sorted(kinds - {"link"} if len(text.encode()) > LONGEST_LINK else kinds),
            }
            for text, kinds in sentence.stretches
        ],
        "citations": [{"number": c.number, "text": str(c)} for c in paper.cite(sentence.passages)],
        "marks": paper.marks(sentence),
        "warning": paper.mark(sentence),
    }


def _block(paper: Paper, block: Block) -> dict[str, Any]:
    data: dict[str, Any]
    match block:
        case Heading():
            data = {
                "words": _sentence(paper, block.sentence),
                "level": min(max(block.level - 1, 1), 5),
            }
        case Paragraph():
            data = {"sentences": [_sentence(paper, sentence) for sentence in block.sentences]}
        case Bullets():
            items = [_block(paper, item) for item in block.items]
            data = {"ordered": block.ordered, "start": block.start, "items": items}
        case Table():
            grid = paper.grid(block)
            header, *rows = (
                [_sentence(paper, c) for c in row] for row in (grid.header, *grid.rows)
            )
            source = grid.source and _sentence(paper, grid.source)
            data = {"header": header, "rows": rows, "numeric": grid.numeric, "source": source}
        case Code():
            data = {"text": block.text, "language": block.language or None}
        case Figure():
            caption = paper.caption(block)
            data = {"svg": chart_svg(block.chart), "caption": _sentence(paper, caption)}
    return {"kind": block.kind, **data}
