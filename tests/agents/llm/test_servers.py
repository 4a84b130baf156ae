"""Loopback servers that misbehave as today's model servers do."""

import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import BaseModel, Field

from agents.config import Config
from agents.errors import ServiceError
from agents.llm.actions import Exchange
from agents.llm.calls import Completion, ModelCall
from agents.llm.endpoint import Endpoint
from agents.llm.replies import read_json, without_last
from agents.llm.windows import window_after_cut
from agents.testing import Failure, Text, ToolCall
from agents.testing.loopback import Response
from agents.testing.replies import obedient
from plugins.strategies.hierarchical import Hierarchical
from plugins.strategies.swarm import Swarm
from reports.operations.model_trial import try_models
from tests.agents.llm.test_model import KEY, Answer, client, events
from tests.support.trials import AUTHOR, SMALL_WINDOW
from tests.support.web import article

both = pytest.mark.parametrize("strategy", [Hierarchical, Swarm])
SEARCH = {"name": "search", "description": "Search.", "parameters": {"type": "object"}}


def sent(body, status=200):
    return Response([json.dumps(body).encode()], status=status)


def reply(message, finish="stop", **usage):
    return sent({"choices": [{"message": message, "finish_reason": finish}], "usage": usage})


def as_message(answer):
    if isinstance(answer, ToolCall):
        function = {"name": answer.name, "arguments": json.dumps(answer.arguments)}
        return {
            "content": "",
            "tool_calls": [{"id": "1", "type": "function", "function": function}],
        }
    return {"content": answer if isinstance(answer, str) else json.dumps(answer)}


@pytest.mark.parametrize(
    "out_of_room",
    [
        lambda cap: reply({"content": ""}, "length"),
        lambda cap: reply({"content": "The", "reasoning": "Hm"}, "length"),
        lambda cap: reply({"content": "The answer is."}, "length", completion_tokens=cap),
        lambda cap: reply({"content": "It is."}, "length", prompt_tokens=9, total_tokens=9 + cap),
        lambda cap: Text("<think>Let me see", "length"),
        lambda cap: Failure(400, "Could not finish the message because the limit was reached."),
    ],
)
async def test_thinking_that_eats_the_cap_gets_room_and_that_is_remembered(model, out_of_room):
    model.on(lambda p: p.body["max_tokens"] < 6000, lambda p: out_of_room(p.body["max_tokens"]))
    model.on("Hello", "Hi there.")

    assert await client(model).text("", "Hello", max_tokens=50) == "Hi there."
    assert await client(model).text("", "Hello again", max_tokens=50) == "Hi there."
    assert len(model.asked("Hello again")) == 1


async def test_the_test_button_passes_a_model_that_thinks(model):
    model.on(lambda prompt: prompt.body["max_tokens"] < 1000, Text("", "length"))

    findings = await try_models(Config.load(model.settings))

    assert [finding.level for finding in findings] == ["ok"] * 3


def has_a_large_bound(prompt):
    bounds = re.findall(r'"m..(?:Length|Items)": (\d+)', json.dumps(prompt.body))
    return any(int(bound) >= 2000 for bound in bounds)


async def test_a_bound_too_large_for_a_grammar_is_kept_here_and_not_sent(model):
    class Line(BaseModel):
        text: str = Field(max_length=2000)

    class Page(BaseModel):
        title: str = Field(max_length=1999)
        lines: list[Line] = Field(max_length=5000)

    model.on(has_a_large_bound, Failure(500, "model runner has unexpectedly stopped"))
    model.on("Write", {"title": "Long", "lines": [{"text": "a" * 2500}]})

    page = await client(model).structured(Page, "", "Write")

    assert page.lines[0].text == "a" * 2000
    (prompt,) = model.asked("Write")
    assert prompt.schema["properties"]["title"]["maxLength"] == 1999


async def test_a_tool_is_offered_without_a_bound_too_large_for_a_grammar(model):
    fields = {"query": {"type": "string", "maxLength": 4000}}
    tool = SEARCH | {"parameters": {"type": "object", "properties": fields}}
    model.on(has_a_large_bound, Failure(500, "model runner has unexpectedly stopped"))
    model.on("Look", ToolCall("search", {"query": "tides"}))

    call = ModelCall([{"role": "user", "content": "Look"}], 50, tools=[tool])
    answer = await Endpoint(Config.load(model.settings), "model").attempt(call, "FOOTNOTE_MODEL")

    assert [made["args"] for made in answer.calls] == [{"query": "tides"}]


def test_thinking_counts_in_the_cost(trial, model):
    usage = {"prompt_tokens": 100, "completion_tokens": 10, "total_tokens": 1110}
    model.on("You read a request", lambda prompt: reply(as_message(obedient(prompt)), **usage))

    run = trial(settings={"FOOTNOTE_PRICES": '{"scripted": [0, 1000]}'})

    assert next(s.cost for s in run.ledger.steps if s.agent == "briefer") == pytest.approx(1.01)


async def test_the_reasoning_effort_is_sent_until_a_server_refuses_it(model):
    model.on(lambda p: "reasoning_effort" in p.body, Failure(400, "Unknown: 'reasoning_effort'."))

    await client(model, FOOTNOTE_REASONING_EFFORT="low").text("", "Hello")

    assert [prompt.body.get("reasoning_effort") for prompt in model.prompts] == ["low", None]


@pytest.mark.parametrize("field", ["reasoning_content", "thought_signature"])
def test_what_a_server_needs_back_is_sent_with_each_tool_turn(trial, model, field):
    def holder(message):
        return message if field == "reasoning_content" else message["tool_calls"][0]

    def signed(prompt):
        if any(field not in holder(m) for m in prompt.body["messages"] if m.get("tool_calls")):
            return Failure(400, f"Function call is missing a {field} in its tool turn.")
        reads = "find" in prompt.tools and prompt.called == ["search"]
        message = as_message(ToolCall("find", {"words": ["yield"]}) if reads else obedient(prompt))
        holder(message)[field] = "signed"
        return reply(message)

    model.on(lambda prompt: prompt.tools, signed)

    run = trial(Swarm)

    turns = [m for prompt in model.prompts for m in prompt.body["messages"] if m.get("tool_calls")]
    assert holder(turns[-1])[field] == "signed"
    assert run.ledger.research_notes
    assert not run.progress("fallback")


async def test_tools_go_through_the_responses_api_where_a_model_takes_them_only_there(model):
    refusal = "Function tools with reasoning_effort are not supported. Use /v1/responses instead."
    model.on(lambda prompt: prompt.tools, Failure(400, refusal))
    asked, respond = [], model.respond
    call = {"type": "function_call", "call_id": "c", "name": "search", "arguments": '{"q": "b"}'}

    def responses(path, headers, body):
        if not path.endswith("/responses"):
            return respond(path, headers, body)
        asked.append(json.loads(body))
        return sent({"id": "r", "object": "response", "status": "completed", "output": [call]})

    model.respond = responses
    history = [Exchange("search", {"q": "a"}, "Nothing.")]

    _, calls = await client(model).act("", "Go", history, [SEARCH], must_call=True, agent="a")

    assert calls == [{"name": "search", "args": {"q": "b"}}]
    assert [item.get("type") for item in asked[0]["input"][-2:]] == [
        "function_call",
        "function_call_output",
    ]
    assert (asked[0]["tools"][0]["name"], asked[0]["max_output_tokens"]) == ("search", 300)


def tokens(prompt):
    return len(prompt.text + json.dumps(prompt.body.get("tools", ""))) // 4


def cuts_in_silence(prompt):
    return reply({"content": "I saw only the END of this."}, prompt_tokens=2051)


@pytest.mark.parametrize(
    "overflow",
    [
        Failure(400, "Range of input length should be [1, 4096]"),
        Failure(400, "Your request is not to our liking."),
        cuts_in_silence,
    ],
)
def test_a_server_with_a_small_window_gives_a_report_with_no_setting_changed(
    trial, model, overflow
):
    model.on(lambda prompt: tokens(prompt) > 4096, overflow)

    run = trial(words=1600, depth="quick")

    assert run.draft.words > 400
    assert "END" not in run.draft.model_dump_json()
    assert run.ledger.research_notes
    assert any("too long" in line for line in run.progress("fallback"))
    assert all(tokens(prompt) <= 4096 for prompt in model.asked("You are the editor"))


async def test_a_refusal_that_shrinking_does_not_cure_is_told_and_teaches_nothing(model):
    model.on("Hello", Failure(400, "No Hello on Sundays"))
    asker = client(model)
    room = asker.room(0)

    with pytest.raises(ServiceError, match="No Hello on Sundays"):
        await asker.text("", "Hello", context=article(1) * 20)

    assert asker.room(0) == client(model).room(0) == room


@given(st.integers(2000, 200_000), st.floats(2.5, 5.2))
def test_a_prompt_that_was_read_whole_never_looks_cut(characters, per_token):
    call = ModelCall([{"role": "user", "content": "word " * (characters // 5)}], 100)

    assert window_after_cut(call, Completion(input_tokens=int(characters / per_token))) is None


@both
@pytest.mark.parametrize(
    "refusal", [Failure(400, "Content Exists Risk"), Text("It began well, but", "content_filter")]
)
def test_a_content_filter_costs_a_section_and_not_the_run(trial, model, strategy, refusal):
    model.on("Your section: Progress", refusal)

    draft = trial(strategy, settings=SMALL_WINDOW).draft

    assert draft.claims
    assert "It began well" not in draft.model_dump_json()
    assert "content filter" in draft.notes[0]
    assert "Progress" in draft.notes[1]


async def test_a_passage_that_a_filter_refuses_is_left_out(model):
    model.on("poison", Failure(403, "Your input was flagged by moderation"))
    model.on("Hello", lambda prompt: prompt.text)

    assert "water" in await client(model).text("", "Hello", context=["poison", "water"])


def test_text_that_was_cut_at_the_end_of_a_sentence_does_not_pass_as_whole(trial, model):
    model.on(AUTHOR, lambda prompt: Text(obedient(prompt), "length"))

    assert "length limit" in trial().draft.notes[0]


@given(st.lists(st.from_regex(r"[a-z]{3,9}", fullmatch=True), min_size=1), st.integers(1, 3))
def test_json_that_was_cut_off_loses_the_item_it_was_writing(words, lost):
    text = json.dumps({"title": "T", "items": words})[: -2 - lost]

    assert without_last(read_json(text)) == {"title": "T", "items": words[:-1]}


async def test_a_server_that_ignores_the_schema_is_shown_it_from_then_on(model):
    model.on('"properties"', {"value": 4})
    model.on("", "Four, I think.")

    for task in ("Two and two", "Three and one"):
        assert await client(model).structured(Answer, "", task) == Answer(value=4)
    assert len(model.prompts) == 3


async def test_content_may_be_a_list_of_parts(model):
    parts = [{"type": "thinking", "thinking": "Hm"}, {"type": "text", "text": "Hi there."}]
    model.on(
        "streamed", events({"choices": [{"delta": {"content": parts}, "finish_reason": "stop"}]})
    )
    model.on("whole", reply({"content": parts}))

    assert await client(model).text("", "streamed", on_text=len) == "Hi there."
    assert await client(model).text("", "whole") == "Hi there."


WHY = "This model is closed in your region"


@pytest.mark.parametrize("status", [400, 401, 403])
@pytest.mark.parametrize(
    "body",
    [
        [{"error": {"message": f"{WHY}, {KEY}"}}],
        {"error": f"{WHY}: sk-ver****-key"},
        {"detail": [{"msg": WHY}]},
        {"error": {"message": "Provider returned error", "metadata": {"raw": WHY}}},
        {"unheard_of": WHY},
        f"<html><h1>{WHY}</h1></html>",
    ],
)
async def test_an_error_comes_in_the_servers_own_words_without_the_key(model, body, status):
    model.on("Hello", sent(body, status))

    with pytest.raises(ServiceError, match=WHY) as raised:
        await client(model).text("", "Hello")

    assert "sk-ver" not in str(raised.value)
    assert "<" not in str(raised.value)


@pytest.mark.parametrize(
    ("body", "seconds"),
    [
        ([{"error": {"message": "Quota", "details": [{"retryDelay": "37s"}]}}], 37),
        ({"error": {"message": "Rate limit reached. Please try again in 1.5s."}}, 1.5),
        ({"error": {"message": "Please try again in 850ms."}}, 0.85),
        ({"error": {"message": "Slow down", "retry_after_seconds": 9}}, 9),
    ],
)
async def test_a_delay_in_the_body_is_obeyed(model, monkeypatch, body, seconds):
    waits = []

    async def sleep(seconds):
        waits.append(seconds)

    monkeypatch.setattr("agents.web.retry.asyncio", type("Asyncio", (), {"sleep": sleep}))
    model.on("Hello", sent(body, 429), times=1)

    await client(model).text("", "Hello")

    assert waits == [pytest.approx(seconds)]
