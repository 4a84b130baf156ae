"""Runs through the real pipeline against the loopback model and web, with no database."""

import pytest

from agents.testing import Trial
from agents.testing.replies import whole_report
from plugins.sources.searxng import Searxng
from plugins.strategies.hierarchical import Hierarchical

QUESTION = "How is semiconductor development going?"
AUTHOR = "You are the author of a research report"
# Too small for one author, so each section has a writer.
SMALL_WINDOW = {"FOOTNOTE_CONTEXT_TOKENS": "20000"}


@pytest.fixture
def trial(model, web):
    def start(
        strategy=Hierarchical, question=QUESTION, *, plugins=(Searxng,), settings=None, **request
    ):
        settings = web.settings | {"FOOTNOTE_SOURCES": ""} | (settings or {})
        request = {"words": 300} | request
        return Trial(
            strategy, question, model=model, plugins=plugins, settings=settings, **request
        ).run()

    return start


def headings(draft):
    return [block.text for block in draft.blocks if block.kind == "heading"]


def offers(tool):
    return lambda prompt: tool in prompt.tools


def outline(model, title, *sections):
    """Script the planner, outliner and author. A section is a heading, or all its fields."""
    sections = [{"heading": s, "queries": [s]} if isinstance(s, str) else s for s in sections]
    for role in ("You plan a research report", "You outline a research report"):
        model.on(role, {"title": title, "sections": sections})
    named = [section["heading"] for section in sections]
    model.on(AUTHOR, lambda prompt: whole_report(prompt, title, named))
