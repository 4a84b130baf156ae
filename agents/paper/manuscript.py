"""The Markdown that strategies, models and editors write, with citations such as `[P12]`."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache

from agents.evidence.records import Passage
from agents.paper.draft import (
    Block,
    Bullets,
    Code,
    Draft,
    Figure,
    Heading,
    Paragraph,
    Row,
    Sentence,
    Table,
    sentences_in,
)
from agents.paper.inline import FOOTNOTE_MARK, spans_outside_code
from agents.paper.markup import fenced, inline_markdown
from agents.paper.mending import HEADING, lines_of
from agents.paper.parsing import Parser
from agents.paper.styles import Stretch, Style, StyledText, stretches
from agents.text.sentences import ends_sentence
from agents.text.words import count_words

_SIGN = re.compile(
    r"[\\`*\[\]<]|~(?=~)|(?<=~)~|&(?=#?\w+;)|(?<![^\W_])_|_(?![^\W_])|#(?=#*$)"
    r"|\((?=(?:\w+:? )?[PpРр] ?\d)"
)
# Markdown escapes only ASCII signs; the others are written as character references.
_WIDE_SIGN = re.compile(r"[【［]|（(?=(?:\w+:? )?[PpРр] ?\d)|^•")
_BLOCK_START = re.compile(r"^(\d+(?=[.)](?: |$))|(?=[-+#>|]|:-))")


def parse_manuscript(
    markdown: str,
    language: str,
    passages: Mapping[int, Passage],
    *,
    previous: Draft | None = None,
    by_person: bool = False,
) -> tuple[str, list[Block]]:
    """The title, if any, and the blocks as plain text, citing only passages that exist.

    Text `by_person` stays as it was typed. A model's loses its links, but for those that a
    person put into the `previous` draft.
    """
    return Parser(language, passages, previous, by_person).parse(markdown)


def write_manuscript(draft: Draft) -> str:
    """Markdown that parses back to the draft's text and citations."""
    title = f"# {_escape(draft.title)}\n\n" if draft.title else ""
    return f"{title}{_write_blocks(draft.blocks, draft.language)}\n"


def escape_markdown(text: str) -> str:
    """Quote text on one line of a manuscript, less footnote marks that would look like ours."""
    return _escape(FOOTNOTE_MARK.sub("", " ".join(text.split())))


def split_sections(markdown: str) -> list[tuple[str, str]]:
    """(heading, body) at the `##` level. Text before the first has the heading ""."""
    sections: list[tuple[str, list[str]]] = [("", [])]
    started = False
    for line, is_code in lines_of(markdown):
        heading = None if is_code else HEADING.match(line)
        if not heading or len(heading[1]) > 2:
            sections[-1][1].append(line)
        elif started or len(heading[1]) == 2:
            sections.append((re.sub(r" #+$", "", heading[2].strip()), []))
        started = started or bool(line.strip())
    joined = [(heading, "\n".join(lines).strip()) for heading, lines in sections]
    return joined if joined[0][1] else joined[1:]


def manuscript_title(markdown: str) -> str:
    first = next((line for line, _ in lines_of(markdown) if line.strip()), "")
    return Parser("", None).parse(first)[0]


@lru_cache(maxsize=1024)
def manuscript_words(markdown: str) -> int:
    """What `Draft.words` will be."""
    return Draft(title="", blocks=Parser("", None).parse(markdown)[1]).words


def trim_manuscript(body: str, words: int, language: str) -> str:
    """Drop a cut-off last sentence, then whole sentences from the end to come nearest `words`."""
    title, blocks = Parser(language, None).parse(body)
    draft = Draft(title=title, blocks=blocks, language=language)
    sentences = draft.sentences
    keep = len(sentences)
    if keep > 1 and _is_cut_off(blocks[-1], body):
        keep -= 1
    sizes = [count_words(" ".join(s.cells) if isinstance(s, Row) else s.text) for s in sentences]
    total = sum(sizes[:keep])
    while keep > 1 and abs(total - sizes[keep - 1] - words) < abs(total - words):
        keep -= 1
        total -= sizes[keep]
    if keep == len(sentences):
        return body
    # What introduced the dropped text goes with it.
    while keep > 1 and sentences[keep - 1].text.endswith((":", "：")):
        keep -= 1
    last = next(
        i for i, b in enumerate(blocks) for s in sentences_in(b) if s is sentences[keep - 1]
    )
    figures = [block for block in blocks[last + 1 :] if isinstance(block, Figure)]
    draft.blocks = [*without(blocks[: last + 1], sentences[keep:]), *figures]
    return write_manuscript(draft).strip()


def without(blocks: Sequence[Block], sentences: Sequence[Sentence]) -> list[Block]:
    """The blocks less these very sentences, and less whatever that leaves empty."""
    gone = set(map(id, sentences))

    def rest(paragraph: Paragraph) -> Paragraph:
        return Paragraph(sentences=[s for s in paragraph.sentences if id(s) not in gone])

    kept: list[Block] = []
    for block in blocks:
        match block:
            case Paragraph():
                block = rest(block)
            case Bullets():
                items = [item for item in map(rest, block.items) if item.sentences]
                block = block.model_copy(update={"items": items})
            case Table():
                rows = [row for row in block.rows if id(row) not in gone]
                block = block.model_copy(update={"rows": rows})
        if isinstance(block, Heading | Code | Figure) or any(sentences_in(block)):
            kept.append(block)
    return kept


def _is_cut_off(block: Block, body: str) -> bool:
    if isinstance(block, Table):
        return not body.rstrip().endswith(("|", "]")) and body.lstrip().count("\n|") > 0
    if not (sentences := list(sentences_in(block))):
        return False
    *others, last = sentences
    if ends_sentence(last.text) or body.rstrip().endswith(("]", "】")):
        return False
    # Bullets often go without stops: then a missing one shows nothing.
    return isinstance(block, Paragraph) or any(s and ends_sentence(s.text) for s in others)


def _escape(text: str) -> str:
    return _write_line([Stretch(" ".join(text.split()))])


def _escape_signs(text: str) -> str:
    return _WIDE_SIGN.sub(lambda sign: f"&#{ord(sign[0])};", _SIGN.sub(r"\\\g<0>", text))


def _write_line(words: Iterable[Stretch]) -> str:
    return _BLOCK_START.sub(r"\1\\", " ".join(inline_markdown(words, _escape_signs).split()))


def _write_cells(cells: list[str], styles: dict[int, list[Style]]) -> str:
    words = (stretches(cell, styles.get(place, [])) for place, cell in enumerate(cells))
    written = (" ".join(inline_markdown(cell, _escape_signs).split()) for cell in words)
    return " | ".join(cell.replace("|", "\\|") for cell in written)


def _markers(sentence: Sentence) -> str:
    markers = "".join(f"[P{number}]" for number in sentence.passages)
    return markers and f" {markers}"


def _write_paragraph(paragraph: Paragraph, language: str, indent: str = "") -> str:
    texts = [sentence.text for sentence in paragraph.sentences]
    line = StyledText.of()
    for sentence in paragraph.sentences:
        for stretch in [*sentence.stretches, Stretch(" ")]:
            line.extend(StyledText.of(*stretch))
    found = [line.text[start:end] for start, end in spans_outside_code(line, language)]
    # Where a space would not show the end of a sentence, a line break does.
    gap = " " if found == texts else f"\\\n{indent}"
    return gap.join(_write_line(s.stretches) + _markers(s) for s in paragraph.sentences)


def _write_blocks(blocks: Sequence[Block], language: str) -> str:
    written = []
    for index, block in enumerate(blocks):
        if isinstance(block, Bullets) and index and isinstance(blocks[index - 1], Bullets):
            written.append("---")
        written.append(_write_block(block, language))
    return "\n\n".join(written)


def _write_block(block: Block, language: str) -> str:
    match block:
        case Heading():
            return f"{'#' * block.level} {_write_line(block.sentence.stretches)}"
        case Paragraph():
            return _write_paragraph(block, language)
        case Bullets():
            return "\n".join(
                f"{sign} {_write_paragraph(item, language, ' ' * (len(sign) + 1))}"
                for sign, item in zip(block.signs, block.items, strict=True)
            )
        case Table():
            lines = [
                _write_cells(block.header, block.header_styles),
                " | ".join("---" for _ in block.header),
            ]
            lines += (
                _write_cells(row.cells, row.cell_styles) + _markers(row) for row in block.rows
            )
            return "\n".join(f"| {line} |" for line in lines)
        case Code():
            return fenced(block.text, block.language)
        case Figure():
            return f"![{_escape(block.chart.title)}](P{block.passage})"
