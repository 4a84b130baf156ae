import asyncio
import json
import time

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import BaseModel

from agents.config import Config
from agents.errors import ServiceError
from agents.journal.prices import cost_of, window_of
from agents.llm.model import Model
from agents.llm.replies import read_json, without_thoughts
from agents.testing import Failure
from agents.testing.loopback import Response
from tests.agents.web.loopback import closed_port

KEY = "sk-very-secret-key"


class Answer(BaseModel):
    value: int


def client(model, **settings):
    return Model.standalone(Config.load(model.settings | {"OPENAI_API_KEY": KEY} | settings))


def events(*lines):
    return Response(
        [f"data: {json.dumps(line)}\n\n".encode() for line in lines], "text/event-stream"
    )


@pytest.mark.parametrize(
    "failure",
    [
        Failure(500),
        Failure(429),
        Response([b"<html>Bad gateway</html>"], "text/html", 502),
        Response([b'{"error": {"code": 503, "message": "busy"}}']),
        Response([b"not json"]),
        events({"choices": [{"delta": {"content": "Half a"}}]}),
        events({"error": {"code": 502, "message": "upstream died"}}),
    ],
)
@pytest.mark.parametrize("on_text", [None, len])
async def test_passing_failures_are_retried(model, failure, on_text):
    model.on("Hello", failure, times=2)
    model.on("Hello", "Hi.")

    assert await client(model).text("", "Hello", on_text=on_text) == "Hi."
    assert len(model.prompts) == 3


async def test_retry_after_is_obeyed(model, monkeypatch):
    waits = []

    async def sleep(seconds):
        waits.append(seconds)

    monkeypatch.setattr("agents.web.retry.asyncio", type("Asyncio", (), {"sleep": sleep}))
    model.on("Hello", Failure(429, headers={"Retry-After": "7"}), times=1)

    await client(model).text("", "Hello")

    assert waits == [7]


@pytest.mark.parametrize(
    ("failure", "advice"),
    [
        (Failure(401, f"Incorrect API key: {KEY}"), "Check OPENAI_API_KEY"),
        (Failure(429, "insufficient_quota"), "out of credit"),
        (Failure(402), "out of credit"),
        (Failure(404, f"model not found for {KEY}"), "Check FOOTNOTE_MODEL"),
    ],
)
async def test_a_lasting_failure_stops_at_once_and_names_the_setting(model, failure, advice):
    model.on("Hello", failure)

    with pytest.raises(ServiceError, match=advice) as raised:
        await client(model).text("", "Hello")

    assert len(model.prompts) == 1
    assert KEY not in str(raised.value)


async def test_a_trickling_reply_meets_a_deadline(model, monkeypatch):
    def trickle():
        for _ in range(2000):
            time.sleep(0.01)
            yield b": still thinking\n\n"

    monkeypatch.setattr("agents.llm.gateway.ATTEMPTS", 1)
    model.on("Hello", lambda _: Response(trickle(), "text/event-stream"))

    with pytest.raises(ServiceError, match="FOOTNOTE_MODEL_TIMEOUT"):
        await client(model, FOOTNOTE_MODEL_TIMEOUT="0.1").text("", "Hello", on_text=len)


async def test_a_server_that_is_down_is_not_called_slow(model, monkeypatch):
    monkeypatch.setattr("agents.llm.gateway.ATTEMPTS", 1)

    with closed_port() as port, pytest.raises(ServiceError, match="OPENAI_BASE_URL"):
        await client(model, OPENAI_BASE_URL=f"http://127.0.0.1:{port}/v1").text("", "Hello")


async def test_calls_queue_under_the_cap(model):
    active, most = set(), []

    def answer(prompt):
        active.add(prompt.text)
        most.append(len(active))
        time.sleep(0.02)
        active.remove(prompt.text)
        return "Done."

    model.on("Job", answer)
    capped = client(model, FOOTNOTE_MODEL_CONCURRENCY="1")

    await asyncio.gather(*(capped.text("", f"Job {n}") for n in range(5)))

    assert most == [1] * 5


async def test_features_that_a_server_refuses_are_left_out(model):
    for feature, message in {
        "response_format": "response_format is not supported",
        "max_tokens": "Use 'max_completion_tokens' instead",
        "temperature": "temperature must be 1",
    }.items():
        model.on(lambda prompt, feature=feature: feature in prompt.body, Failure(400, message))
    model.on("this schema", {"value": 4})

    assert await client(model).structured(Answer, "", "Two and two") == Answer(value=4)
    assert model.prompts[-1].body["max_completion_tokens"] == 400


def test_prices_come_from_the_library_or_a_setting_and_are_otherwise_unknown():
    hosted = Config.load({"OPENAI_API_KEY": KEY})
    local = {"OPENAI_BASE_URL": "http://localhost:11434/v1"}
    priced = Config.load(local | {"FOOTNOTE_PRICES": '{"mine": [1, 4]}'})

    assert 0 < cost_of(hosted, hosted.model, 1000, 100) < 0.01
    assert cost_of(Config.load(local), hosted.model, 1000, 100) is None
    assert cost_of(priced, "mine", 1_000_000, 500_000) == 3
    assert [window_of(hosted, "unheard-of"), window_of(priced, "mine")] == [32_000, 4096]
    assert window_of(hosted, hosted.model) > 100_000


prose = st.text(st.characters(exclude_characters="<"))


@given(prose, prose, st.sampled_from(["<think>{0}</think>{1}", "{0}</think>{1}", "{1}<THINK>{0}"]))
def test_thoughts_never_survive(thought, answer, shape):
    assert without_thoughts(shape.format(thought, answer)) == answer.strip()


@given(st.dictionaries(st.from_regex(r"[a-z]{1,8}", fullmatch=True), st.integers(), min_size=1))
def test_json_survives_prose_and_a_lost_brace(value):
    assert read_json(f"Here you are:\n```json\n{json.dumps(value)[:-1]}") == value
