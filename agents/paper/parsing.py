"""From a manuscript to the blocks of a draft."""

import re
from collections.abc import Iterator, Mapping

from markdown_it.token import Token

from agents.evidence.records import Chart, Passage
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
)
from agents.paper.inline import InlineText, Wording, read_line
from agents.paper.markup import LANGUAGE, MARKDOWN, TYPED_MARKDOWN
from agents.paper.mending import is_reference_heading, mend
from agents.paper.styles import Style, StyledText
from agents.text.links import ADDRESS, OMITTED, remove_links

_BARE_LABEL = re.compile(r"\w+ ?[:：]")


class Parser:
    """Reads one manuscript. Without `passages`, every marker and figure is taken on trust."""

    def __init__(
        self,
        language: str,
        passages: Mapping[int, Passage] | None,
        previous: Draft | None = None,
        by_person: bool = False,
    ) -> None:
        self.language, self.passages = language, passages
        typed = previous.typed if previous else []
        links = frozenset(link for text in typed for link in ADDRESS.findall(text))
        self.wording = Wording(by_person, links)
        self._keep_references = by_person or any(map(is_reference_heading, typed))
        self.title = ""
        self.blocks: list[Block] = []

    def parse(self, markdown: str) -> tuple[str, list[Block]]:
        reader = TYPED_MARKDOWN if self.wording.by_person else MARKDOWN
        tokens = iter(reader.parse(mend(markdown, self._keep_references)))
        for token in tokens:
            match token.type:
                case "heading_open":
                    self._heading(int(token.tag[1]), self._line(next(tokens)).whole())
                case "bullet_list_open" | "ordered_list_open":
                    self._list(token, _inside(token, tokens))
                case "table_open":
                    self._table(_inside(token, tokens))
                case "fence":
                    self._code(token)
                case "inline":
                    if sentences := self._sentences(token):
                        self.blocks.append(Paragraph(sentences=sentences))
                    self.blocks += self._figures(token)
        return self.title, self.blocks

    def _line(self, token: Token) -> InlineText:
        return read_line(token.children or [], self.wording, self.passages)

    def _heading(self, level: int, words: Sentence) -> None:
        text = words.text if self.wording.by_person else words.text.removesuffix(OMITTED).rstrip()
        if level == 1 and not self.title and not self.blocks:
            self.title = text
        elif text:
            self.blocks.append(Heading(text=text, level=max(2, level), styles=words.styles))

    def _code(self, token: Token) -> None:
        # A command or a setting is of no use without its address, and code is never made a link.
        quoted = filter(self._is_in_evidence, ADDRESS.findall(token.content))
        wording = Wording(self.wording.by_person, self.wording.links.union(quoted))
        lines = (wording.unlinked(StyledText.of(line)) for line in token.content.split("\n"))
        text = "\n".join(map(str, lines)).strip("\n")
        language = re.match(rf"{LANGUAGE}(?!\S)", token.info.strip())
        if text.strip():
            self.blocks.append(Code(text=text, language=language[0] if language else ""))

    def _is_in_evidence(self, address: str) -> bool:
        if self.passages is None:
            return True
        holders = (passage.text for passage in self.passages.values() if address in passage.text)
        return any(address in ADDRESS.findall(text) for text in holders)

    def _list(self, opening: Token, tokens: Iterator[Token]) -> None:
        """A nested list is flattened into its parent. Numbers run on past what interrupts them."""
        ordered, start = opening.type == "ordered_list_open", int(opening.attrs.get("start", 1))
        bullets: Bullets | None = None
        item: Paragraph | None = None
        for token in tokens:
            if token.type == "list_item_open":
                item = None
            elif token.type == "fence":
                self._code(token)
            elif token.type == "table_open":
                self._table(_inside(token, tokens))
            elif token.type == "inline":
                sentences = self._sentences(token)
                if sentences and item and self.blocks[-1] is not bullets:
                    # An item goes on after its code or table, and that is no new step.
                    self.blocks.append(Paragraph(sentences=sentences))
                elif sentences:
                    if bullets is None or self.blocks[-1] is not bullets:
                        start += len(bullets.items) if bullets and ordered else 0
                        bullets, item = Bullets(items=[], ordered=ordered, start=start), None
                        self.blocks.append(bullets)
                    if item is None:
                        bullets.items.append(item := Paragraph(sentences=[]))
                    item.sentences += sentences
                self.blocks += self._figures(token)

    def _table(self, tokens: Iterator[Token]) -> None:
        lines: list[list[InlineText]] = []
        for token in tokens:
            if token.type == "tr_open":
                lines.append([])
            elif token.type == "inline":
                lines[-1].append(self._line(token))
        head, *body = ([line.whole() for line in row] for row in lines)
        # A column that held only markers or links is now empty. A person may mean one to be.
        columns = [
            i
            for i in range(len(head))
            if any(row[i].text for row in body)
            or (self.wording.by_person and not any(row[i].markers for row in lines))
        ]
        header = [head[i].text for i in columns]
        # A marker in the head stands for the rows that have none.
        shared = [number for cell in lines[0] for number in cell.passages]
        rows = []
        for row, written in zip(body, lines[1:], strict=True):
            if any(cells := [row[i].text for i in columns]):
                pairs = zip(header, cells, strict=True)
                text = "; ".join(
                    f"{name}: {cell}" if name else cell for name, cell in pairs if cell
                )
                cited = self._known([n for cell in written for n in cell.passages] or shared)
                styles = _styles([row[i] for i in columns])
                rows.append(Row(text=text, cells=cells, passages=cited, cell_styles=styles))
        if rows:
            styles = _styles([head[i] for i in columns])
            self.blocks.append(Table(header=header, rows=rows, header_styles=styles))

    def _sentences(self, token: Token) -> list[Sentence]:
        sentences = self._line(token).sentences(self.language)
        is_cited = sentences and sentences[-1].passages and not self.wording.by_person
        if is_cited and _BARE_LABEL.fullmatch(sentences[-1].text):
            # "Source: [P1]" cites the sentence before it, or the table above it.
            label = sentences.pop()
            for sentence in sentences[-1:] or self._uncited_rows():
                sentence.passages = self._known(sentence.passages + label.passages)
        for sentence in sentences:
            sentence.passages = self._known(sentence.passages)
        return sentences

    def _uncited_rows(self) -> list[Row]:
        tables = (block for block in self.blocks[-1:] if isinstance(block, Table))
        return [row for table in tables for row in table.rows if not row.passages]

    def _known(self, numbers: list[int]) -> list[int]:
        return [n for n in dict.fromkeys(numbers) if self.passages is None or n in self.passages]

    def _figures(self, token: Token) -> Iterator[Figure]:
        for image in token.children or []:
            cited = re.fullmatch(r"[Pp](\d{1,9})", str(image.attrs.get("src", "")))
            if cited and (chart := self._chart(int(cited[1]), self._line(image).whole().text)):
                yield Figure(chart=chart, passage=int(cited[1]))

    def _chart(self, number: int, title: str) -> Chart | None:
        if self.passages is None:
            return Chart(type="bar", title=title, x=(), series={})
        chart = self.passages[number].chart if number in self.passages else None
        return chart and chart.model_copy(update={"title": title or remove_links(chart.title)})


def _styles(cells: list[Sentence]) -> dict[int, list[Style]]:
    return {place: cell.styles for place, cell in enumerate(cells) if cell.styles}


def _inside(opening: Token, tokens: Iterator[Token]) -> Iterator[Token]:
    for token in tokens:
        if token.level == opening.level:
            return
        yield token
