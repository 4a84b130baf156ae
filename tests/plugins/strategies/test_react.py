from itertools import count

from agents.testing import Text, ToolCall
from plugins.strategies.react import React
from tests.support.trials import offers

SEARCH = offers("search")


def test_it_searches_before_it_answers_even_if_the_model_would_not(trial, model, web):
    model.on(SEARCH, "I know this already.")

    run = trial(React)

    assert web.queries == ["How is semiconductor development going?"]
    assert run.draft.claims
    assert not run.draft.notes


def test_mistakes_come_back_as_observations(trial, model, web):
    for call in (
        ToolCall("browse", {"url": "x"}),
        ToolCall("search", {"words": 3}),
        [Text("I need yields."), ToolCall("search", "{'queries': ['wafer yield'")],
        ToolCall("search", {"queries": ["wafer yield"]}),
    ):
        model.on(SEARCH, call, times=1)

    run = trial(React, depth="deep")

    last = max(model.prompts, key=lambda prompt: len(prompt.called))
    seen = [message["content"] for message in last.body["messages"] if message["role"] == "tool"]
    assert "browse is not a valid tool" in seen[0]
    assert "queries" in seen[1]
    assert "[P" in seen[2]
    assert "already made this very call" in seen[3]
    assert web.queries.count("wafer yield") == 1
    assert "I need yields." in run.progress("thought")
    assert "I need yields." in last.text


def test_at_its_step_limit_it_writes_from_what_it_has_and_says_so(trial, model, web):
    numbers = count()
    model.on(SEARCH, lambda _: ToolCall("search", {"queries": [f"plant {next(numbers)}"]}))

    run = trial(React, options={"steps": 3})

    assert len(web.queries) == 3
    assert "step limit" in run.draft.notes[0]
    assert run.draft.claims
