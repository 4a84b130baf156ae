"""A manuscript's styles, tables and citations, as each format shows them."""

import io

import docx
import lxml.html
from markdown_it import MarkdownIt

from agents.paper.manuscript import parse_manuscript
from plugins.exporters.docx import Docx
from plugins.exporters.html import Html
from plugins.exporters.markdown import Markdown
from plugins.exporters.pdf import Pdf
from plugins.exporters.text import Text
from tests.plugins.exporters.papers import claim, export, paper_of, paragraph
from tests.plugins.exporters.test_every_format import Reading

MANUSCRIPT = """\
## The `cgi` module

- **Cash flow is weak.** It fell by $3 million [P4]. It is *still* ~5% down [P4]. Use `a|b` [P1].

| Segment ($ millions) | `2022` | Note |
|---|---|---|
| Planes | −2,370 [P4] | Loss |
| **Total** | **(3,547)** | `x \\| y` [P3] |

```python
print(1)
```
"""


def styled():
    return paper_of(*parse_manuscript(MANUSCRIPT, "en", paper_of().passages)[1])


def test_markdown_is_as_plain_as_it_was_written():
    assert export(Markdown, styled()).decode().split("\n\n")[1:5] == [
        "## The `cgi` module",
        "- **Cash flow is weak.** It fell by $3 million. It is *still* ~5% down. [1, p. 3] "
        "Use `a|b`. [[2]]",
        "| Segment ($ millions) | `2022` | Note | Source |\n| --- | ---: | --- | --- |\n"
        "| Planes | −2,370 | Loss | [1, p. 3] |\n"
        "| **Total** | **(3,547)** | `x \\| y` | [1, p. 12] |",
        "```python\nprint(1)\n```",
    ]


def test_pages_show_the_styles():
    markdown = MarkdownIt().enable("table").render(export(Markdown, styled()).decode())
    for page in map(lxml.html.fromstring, (markdown, export(Html, styled()).decode())):
        assert page.xpath("//strong/text()") == ["Cash flow is weak.", "Total", "(3,547)"]
        assert page.xpath("//*[self::h2 or self::th]//code/text()") == ["cgi", "2022"]
        assert page.xpath("//pre/code/@class") == ["language-python"]


def test_word_has_the_styles_and_aligns_numbers():
    document = docx.Document(io.BytesIO(export(Docx, styled())))
    runs = [run for line in document.paragraphs for run in line.runs]
    assert [run.text for run in runs if run.bold] == ["Cash flow is weak."]
    assert [run.text for run in runs if run.font.name] == ["cgi", "a|b"]
    aligned = [bool(cell.paragraphs[0].alignment) for cell in document.tables[0].rows[1].cells]
    assert aligned == [False, True, False, False]


def test_one_doubtful_cell_is_marked_where_it_stands(no_system_fonts):
    paper = styled()
    row = paper.draft.blocks[2].rows[0]
    row.verdict, row.doubted = "unsupported", [1]
    for exporter in (Text, Markdown, Html, Pdf, Docx):
        shown = Reading(exporter, paper)
        shown.text = shown.text.replace("[unsupported]", "unsupported")
        assert shown.shows("−2,370 unsupported Loss [1, p. 3]"), exporter


def test_fetched_text_cannot_pass_for_a_link_or_a_formula():
    paper = paper_of(paragraph(claim("See [1] and $x$ or [a](b).", 1)))
    assert r"See \[1] and $x\$ or [a\](b). [[1]]" in export(Markdown, paper).decode()
