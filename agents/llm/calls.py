"""A call to a chat server and its reply, and reading the second from what servers really send."""

import json
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from agents.llm.replies import read_json, without_thoughts
from agents.llm.tokens import estimate_tokens

Json = dict[str, Any]

# The fields in which servers give a model's thinking. Some want theirs back with each tool turn.
THINKING_FIELDS = ("reasoning_content", "reasoning", "reasoning_details")
# A reply that counts this many more tokens than it shows has spent them on thinking.
HIDDEN_TOKENS = 15


@dataclass
class ModelCall:
    messages: list[Json]
    max_tokens: int
    schema: Json | None = None
    tools: list[Json] = field(default_factory=list)
    must_call: bool = False
    temperature: float = 0.2
    on_text: Callable[[str], None] | None = None
    thinking_tokens: int = 0

    @cached_property
    def size(self) -> int:
        """An estimate of its prompt's tokens."""
        return estimate_tokens(json.dumps([self.messages, self.tools], ensure_ascii=False))

    @property
    def total(self) -> int:
        """The tokens of the window that it may fill."""
        return self.size + self.max_tokens + self.thinking_tokens


@dataclass
class Completion:
    """Each of the `calls` is `{name, args}`, with an `echo` if the server sent more with it."""

    text: str = ""
    calls: list[Json] = field(default_factory=list)
    cut_off: bool = False
    filtered: bool = False
    shows_thinking: bool = False
    input_tokens: int = 0
    output_tokens: int = 0

    @property
    def written(self) -> str:
        calls = [{"name": call["name"], "args": call["args"]} for call in self.calls]
        return self.text + (json.dumps(calls, ensure_ascii=False) if calls else "")

    @property
    def has_thought(self) -> bool:
        """Whether the model thought before it answered, openly or not."""
        # No tokenizer needs more than a token for each byte.
        most_shown = min(
            len(self.written.encode(errors="replace")), 2 * estimate_tokens(self.written)
        )
        return (
            self.shows_thinking
            or without_thoughts(self.text) != self.text.strip()
            or self.output_tokens > most_shown + HIDDEN_TOKENS
            or (self.cut_off and not self.written.strip())
        )

    def take(self, event: Json) -> bool:
        """Add a streamed event, or a whole reply, and say whether the text is complete."""
        if not isinstance(event, dict) or event.get("error"):
            raise ValueError(event)
        if usage := event.get("usage"):
            self._count(usage)
        choice = (event.get("choices") or [{}])[0]
        message = choice.get("delta") or choice.get("message") or {}
        content = message.get("content") or ""
        if isinstance(content, list):
            parts = [part if isinstance(part, dict) else {"text": str(part)} for part in content]
            self.shows_thinking |= any(part.get("type") == "thinking" for part in parts)
            content = "".join(p.get("text") or "" for p in parts if p.get("type", "text") == "text")
        self.text += content
        thinking = {name: message[name] for name in THINKING_FIELDS if message.get(name)}
        self.shows_thinking |= bool(thinking)
        self.calls += (_tool_call(made, thinking) for made in message.get("tool_calls") or ())
        self.cut_off |= choice.get("finish_reason") == "length"
        self.filtered |= choice.get("finish_reason") == "content_filter"
        return bool(choice.get("finish_reason"))

    def _count(self, usage: Json) -> None:
        self.input_tokens = usage.get("prompt_tokens") or 0
        # Some servers count thinking in the total alone.
        beyond_prompt = (usage.get("total_tokens") or 0) - self.input_tokens
        self.output_tokens = max(usage.get("completion_tokens") or 0, beyond_prompt)
        details = usage.get("completion_tokens_details") or {}
        self.shows_thinking |= bool(details.get("reasoning_tokens"))


def _tool_call(made: Json, thinking: Json) -> Json:
    function = made.get("function") or {}
    args = function.get("arguments") or {}
    args = read_json(args) if isinstance(args, str) else args
    call = {"name": function.get("name") or "", "args": args if isinstance(args, dict) else {}}
    extra = {k: v for k, v in made.items() if v and k not in ("id", "type", "index", "function")}
    return call | ({"echo": {"message": thinking, "call": extra}} if thinking or extra else {})
