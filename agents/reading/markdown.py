"""Markdown, read as the text that it would show."""

import re

from lxml.html import HtmlElement
from markdown_it import MarkdownIt
from mdit_py_plugins.footnote import footnote_plugin

from agents.reading.anchors import anchors_in
from agents.reading.html.blocks import blocks_of, parse_html, text_of
from agents.reading.html.spelling import spell_out
from agents.reading.job import Extract
from agents.reading.tidy import raised

FRONT_MATTER = re.compile(r"---\n(\w[\w-]*:.{0,5000}?)\n(?:---|\.\.\.)\n", re.DOTALL)
FRONT_TITLE = re.compile(r"^title:[ \t]*[\"']?(.+?)[\"']?$", re.MULTILINE)
NOTE_LABEL = re.compile(r"(?m)^\[\^([^\]\s]+)\]:")


def read_markdown(text: str) -> Extract:
    title = ""
    if front := FRONT_MATTER.match(text):
        text = text[front.end() :]
        title = next(iter(FRONT_TITLE.findall(front[1])), "")
    # A note that nothing refers to would be left out, so it is made plain text.
    cited = set(re.findall(r"(?<=.)\[\^([^\]\s]+)\]", text))
    text = NOTE_LABEL.sub(lambda note: note[0] if note[1] in cited else f"\n({note[1]})", text)
    markdown = MarkdownIt("commonmark").enable(["table", "strikethrough"]).use(footnote_plugin)
    root = parse_html(markdown.render(text))
    _place_notes(root)
    spell_out(root)
    title = title or next(map(text_of, root.iter("h1", "h2")), "")
    return Extract({None: blocks_of(root)}, title=title, anchors=anchors_in([root], ""))


def _place_notes(root: HtmlElement) -> None:
    """Put each footnote under the block that first refers to it, to be quoted with it."""
    for back in root.find_class("footnote-backref"):
        back.drop_tree()
    notes = {f"#{note.get('id')}": note for note in root.find_class("footnote-item")}
    last: dict[HtmlElement, HtmlElement] = {}
    for link in root.xpath("//sup[@class='footnote-ref']/a"):
        target = link.get("href", "")
        link.text = target.removeprefix("#fn")
        block = next(iter(link.xpath("ancestor::*[parent::body]")), None)
        note = notes.pop(target, None)
        if note is not None and block is not None and note not in link.iterancestors():
            first = note[0] if len(note) else note
            first.text = f"{raised(link.text)} {first.text or ''}"
            last.get(block, block).addnext(note)
            last[block] = note
