"""An agent's tool calls, as native messages or, for models without tools, as text and a schema."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Any

from agents.errors import BadReply
from agents.llm.calls import Json
from agents.llm.tokens import estimate_tokens

FINISH = "finish"


@dataclass(frozen=True)
class Exchange:
    """One tool call and what came back. Calls made together share a `turn`.

    `thought` is what the model said as it made the call, and `echo` what its server wants back.
    """

    name: str
    args: Json
    result: str
    failed: bool = False
    turn: int = 0
    thought: str = ""
    echo: Json | None = None


def said_once(task: str, history: Sequence[Exchange]) -> list[Exchange]:
    """The history with each passage in full only where it first appears."""
    seen, lean = set(task.split("\n\n")), []
    for exchange in history:
        blocks = exchange.result.split("\n\n")
        shown = (
            f"{block.partition(' ')[0]} is above." if block in seen and block[:2] == "[P" else block
            for block in blocks
        )
        lean.append(replace(exchange, result="\n\n".join(shown)))
        seen.update(blocks)
    return lean


def latest(history: Sequence[Exchange], tokens: int) -> list[Exchange]:
    """The history within a token budget. Older results shrink first; every call stays listed."""
    if (
        sum(estimate_tokens(f"{e.args}{e.thought}{e.result}{e.echo}") + 20 for e in history)
        <= tokens
    ):
        return list(history)
    kept: list[Exchange] = []
    for exchange in reversed(history):
        tokens -= estimate_tokens(json.dumps(exchange.args, ensure_ascii=False)) + 20
        if tokens < 0 and kept:
            break
        size = estimate_tokens(exchange.result)
        if size > tokens * 2 // 3:
            length = max(len(exchange.result) * (tokens * 2 // 3) // size, 60)
            exchange = replace(exchange, result=exchange.result[:length] + " …")
        tokens -= estimate_tokens(exchange.result)
        kept.insert(0, exchange)
    return kept


def as_messages(history: Sequence[Exchange], *, needs_echo: bool = False) -> list[Json]:
    """Each call is paired with its result here, so no request can hold an unanswered call.

    A server that `needs_echo` refuses calls that it did not make, so those are told as text.
    """
    messages: list[Json] = []
    for _, group in groupby(enumerate(history), key=lambda pair: pair[1].turn):
        numbers, made = zip(*group, strict=True)
        echoes = [exchange.echo or {} for exchange in made]
        if needs_echo and not any(echoes):
            messages.append({"role": "user", "content": "\n\n".join(as_text(made))})
            continue
        # Some servers take only ids of nine letters and digits.
        ids = [f"call{number:05}" for number in numbers]
        calls = [
            {
                "id": call_id,
                "type": "function",
                "function": {"name": e.name, "arguments": json.dumps(e.args, ensure_ascii=False)},
                **echo.get("call", {}),
            }
            for call_id, e, echo in zip(ids, made, echoes, strict=True)
        ]
        turn = {"role": "assistant", "content": made[0].thought, "tool_calls": calls}
        messages.append(turn | echoes[0].get("message", {}))
        for call_id, exchange in zip(ids, made, strict=True):
            messages.append({"role": "tool", "tool_call_id": call_id, "content": exchange.result})
    return messages


def as_text(history: Sequence[Exchange]) -> list[str]:
    return [
        f"Action: {e.name} {json.dumps(e.args, ensure_ascii=False)}\nResult: {e.result}"
        for e in history
    ]


def menu(tools: Sequence[Json], must_call: bool) -> str:
    lines = [
        f"- {tool['name']}({', '.join(tool['parameters'].get('properties', {}))}): "
        f"{tool['description']}"
        for tool in tools
    ]
    lines += [] if must_call else [f"- {FINISH}(): Stop when the work is done."]
    return "Reply in JSON with one of these actions and its arguments:\n" + "\n".join(lines)


def choice_schema(tools: Sequence[Json], must_call: bool) -> Json:
    def variant(name: str, parameters: Json) -> Json:
        fields = {"action": {"type": "string", "enum": [name]}} | parameters.get("properties", {})
        return {"type": "object", "properties": fields, "required": list(fields)}

    variants = [variant(tool["name"], tool["parameters"]) for tool in tools]
    variants += [] if must_call else [variant(FINISH, {})]
    if len(variants) == 1:
        return variants[0]
    return {"type": "object", "properties": {"next": {"anyOf": variants}}, "required": ["next"]}


def read_choice(value: Any, tools: Sequence[Json]) -> list[Json]:
    choice = value.get("next", value) if isinstance(value, dict) else None
    if not isinstance(choice, dict) or not isinstance(choice.get("action"), str):
        raise BadReply(f"The JSON named no action, such as {tools[0]['name']}.")
    name = choice.pop("action")
    return [] if name == FINISH else [{"name": name, "args": choice}]
