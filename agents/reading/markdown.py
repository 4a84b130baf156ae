"""Markdown, read as the text that it would show."""

import re

from markdown_it import MarkdownIt

from agents.reading.anchors import anchors_in
from agents.reading.blocks import blocks_of, parse_html, text_of
from agents.reading.job import Extract

FRONT_MATTER = re.compile(r"---\n(\w[\w-]*:.{0,5000}?)\n(?:---|\.\.\.)\n", re.DOTALL)
FRONT_TITLE = re.compile(r"^title:[ \t]*[\"']?(.+?)[\"']?$", re.MULTILINE)


def read_markdown(text: str) -> Extract:
    title = ""
    if front := FRONT_MATTER.match(text):
        text = text[front.end() :]
        title = next(iter(FRONT_TITLE.findall(front[1])), "")
    root = parse_html(MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(text))
    title = title or next(map(text_of, root.iter("h1", "h2")), "")
    return Extract({None: blocks_of(root)}, title=title, anchors=anchors_in([root], ""))
