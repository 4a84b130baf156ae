"""One page that needs nothing else: no script, no remote font, no linked image."""

from html import escape
from importlib.resources import files

from agents.api import (
    Block,
    Bullets,
    Code,
    Exporter,
    Figure,
    Heading,
    Origin,
    Paper,
    Paragraph,
    Sentence,
    Table,
    chart_svg,
)

PAGE = """<!doctype html>
<html lang="{language}" dir="{direction}">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="referrer" content="no-referrer">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{title}</title>
<style>
{style}</style>
</head>
<body>
<main>
{body}
</main>
</body>
</html>
"""
TAGS = {"code": "code", "italic": "em", "bold": "strong"}


class Html(Exporter):
    """A web page in one file, for reading offline and for printing."""

    name = "html"
    title = "Web page"
    api_version = 1
    media_type = "text/html; charset=utf-8"

    def export(self, paper: Paper) -> bytes:
        paper = paper.printable()
        return PAGE.format(
            language=escape(paper.draft.language),
            direction="rtl" if paper.right_to_left else "ltr",
            title=escape(paper.title),
            style=files(__name__).joinpath("article.css").read_text(encoding="utf-8"),
            body="\n".join(_parts(paper)),
        ).encode()


def _tag(name: str, text: str, attributes: str = "") -> str:
    return f"<{name}{attributes and ' '}{attributes}>{escape(text)}</{name}>"


def _parts(paper: Paper) -> list[str]:
    parts = ["<header>", _tag("h1", paper.title)]
    parts.append(f"<p>{' · '.join(_tag('bdi', fact) for fact in paper.dateline)}</p>")
    parts += [_tag("p", paper.notice)] if paper.notice else []
    parts += ["</header>", *(_block(paper, block) for block in paper.body)]
    if paper.references:
        entries = (_reference(paper, *entry) for entry in enumerate(paper.references, 1))
        parts += [_tag("h2", paper.label("sources")), '<ol class="sources">', *entries, "</ol>"]
    if paper.sha256:
        lines = (_tag("p", line) for line in paper.sign_off_lines)
        parts += ["<footer>", _tag("h2", paper.label("sign_offs")), *lines, "</footer>"]
    return parts


def _reference(paper: Paper, number: int, origin: Origin) -> str:
    lines = [_tag("cite", origin.title, 'dir="auto"')] if origin.title else []
    lines.append(_tag("span", paper.describe(origin)))
    if origin.is_web:
        lines.append(_tag("a", origin.url, f'href="{escape(origin.url)}" dir="ltr"'))
    elif origin.location != origin.title:
        lines.append(_tag("bdi", origin.location))
    return f'<li id="source-{number}">{"<br>".join(lines)}</li>'


def _block(paper: Paper, block: Block) -> str:
    match block:
        case Heading():
            level = min(max(block.level, 2), 6)
            return f"<h{level}>{_prose(paper, [block.sentence])}</h{level}>"
        case Paragraph():
            return f"<p>{_prose(paper, block.sentences)}</p>"
        case Bullets():
            items = "".join(f"<li>{_prose(paper, item.sentences)}</li>\n" for item in block.items)
            if block.ordered:
                return f'<ol start="{block.start}">\n{items}</ol>'
            return f"<ul>\n{items}</ul>"
        case Table():
            return _table(paper, block)
        case Code():
            language = block.language and f'class="language-{escape(block.language)}"'
            return f'<pre dir="ltr">{_tag("code", block.text, language)}</pre>'
        case Figure():
            caption = _prose(paper, [paper.caption(block)])
            numbers = _table(paper, paper.tabulate(block))
            return (
                f"<figure>{chart_svg(block.chart)}<figcaption>{caption}</figcaption></figure>\n"
                f"<details>{_tag('summary', paper.label('data_description'))}{numbers}</details>"
            )


def _evidence(paper: Paper, sentence: Sentence) -> str:
    titles = paper.references
    links = "".join(
        _tag("a", str(c), f'href="#source-{c.number}" title="{escape(titles[c.number - 1].title)}"')
        for c in paper.cite(sentence.passages)
    )
    warning = paper.mark(sentence)
    marks = "".join(
        " " + _tag("span", mark, 'class="mark doubt"' if mark == warning else 'class="mark"')
        for mark in paper.marks(sentence)
    )
    # With no words to follow, as in a column of sources, citations stand on the line.
    return (f"<sup>{links}</sup>" if links and sentence.text else links) + marks


def _words(sentence: Sentence) -> str:
    words = ""
    for text, kinds in sentence.stretches:
        piece = _tag("a", text, f'href="{escape(text)}"') if "link" in kinds else escape(text)
        for tag in (tag for kind, tag in TAGS.items() if kind in kinds):
            piece = f"<{tag}>{piece}</{tag}>"
        words += piece
    return f'<span class="doubtful">{words}</span>' if sentence.doubtful and words else words


def _prose(paper: Paper, sentences: list[Sentence]) -> str:
    return " ".join(_words(sentence) + _evidence(paper, sentence) for sentence in sentences)


def _table(paper: Paper, table: Table) -> str:
    grid = paper.grid(table)

    def row(cells: list[Sentence], is_head: bool = False) -> str:
        written = ""
        for cell, numeric in zip(cells, grid.numeric, strict=True):
            tag, scope = ("th", ' scope="col"') if is_head and cell.text else ("td", "")
            align = ' class="number"' if numeric else ""
            written += (
                f"<{tag}{scope}{align}><bdi>{_words(cell)}</bdi>{_evidence(paper, cell)}</{tag}>"
            )
        return f"<tr>{written}</tr>"

    lines = [f"<thead>{row(grid.header, is_head=True)}</thead>"] if grid.has_header else []
    lines += map(row, grid.rows)
    source = f'\n<p class="source">{_prose(paper, [grid.source])}</p>' if grid.source else ""
    # The focus stop lets a keyboard scroll a table that is wider than the screen.
    return (
        '<div class="table" tabindex="0"><table>\n' + "\n".join(lines) + f"\n</table></div>{source}"
    )
