"""Plain text, whose lines may have been wrapped by hand."""

import re
from collections.abc import Iterator

from agents.reading.anchors import web_anchors
from agents.reading.job import Extract
from agents.reading.outline import Heading
from agents.reading.tidy import BULLET, SENTENCE_END, UNSPACED, compounds_in, join_lines

RULE = re.compile(r"\s*+[-=~*_+|#^]{3}[-=~*_+|#^\s]*+")
COLUMNS = re.compile(r"[^\s.!?:](?: {3,}|\t)\S|^\s*\|")
UNDERLINED = re.compile(r"(?m)(?:\A|^\n)(\w[^\n|]{1,99})\n(={3,}|-{3,}|~{3,})$")
ADDRESS = re.compile(r"https?://[^\s<>\"]*[^\s<>\".,;:)\]]")
NARROWEST_WRAP, WIDEST_WRAP = 30, 135


def read_plain(text: str) -> Extract:
    lines = ["" if RULE.fullmatch(line) else line.rstrip() for line in text.splitlines()]
    levels = {
        " ".join(title.split()): "=-~".index(rule[0]) + 1
        for title, rule in UNDERLINED.findall(text)
    }
    compounds = compounds_in(line for line in lines if "-" in line)
    paragraphs = [
        join_lines(run, compounds)
        for block in re.split(r"\n{2,}", "\n".join(lines))
        for run in _paragraphs(block.split("\n"))
    ]
    first, *rest = [paragraph for paragraph in paragraphs if paragraph] or [""]
    is_title = rest and len(first) <= 100 and not SENTENCE_END.search(first)
    blocks = [Heading(text, levels[text]) if text in levels else text for text in paragraphs]
    anchors = web_anchors((address, "") for address in ADDRESS.findall(text))
    return Extract({None: blocks}, title=first if is_title else "", anchors=anchors)


def _paragraphs(lines: list[str]) -> Iterator[list[str]]:
    width = max(map(_width, lines))
    run = [lines[0]]
    for line in lines[1:]:
        if not _was_wrapped(run[-1], line, width):
            yield run
            run = []
        run.append(line)
    yield run


def _was_wrapped(line: str, following: str, width: int) -> bool:
    start = following.lstrip()
    if not start or BULLET.match(following) or COLUMNS.search(line):
        return False
    if start[0].islower() and not SENTENCE_END.search(line):
        return True
    # A line was wrapped if the next word would not have fitted on it.
    next_word = 2 if UNSPACED.match(start) else len(start.split()[0])
    is_full = _width(line) + 1 + next_word > 0.85 * width
    return is_full and NARROWEST_WRAP <= width <= WIDEST_WRAP


def _width(line: str) -> int:
    return len(line) if line.isascii() else len(line) + len(UNSPACED.findall(line))
