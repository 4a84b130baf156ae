"""Asking a model for text, for a typed answer, or for its next action."""

import json
from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from agents.config import Config
from agents.errors import BadReply, ConfigError
from agents.journal.journal import Journal
from agents.llm import actions
from agents.llm.calls import Completion, Json, ModelCall
from agents.llm.failures import Filtered
from agents.llm.gateway import Gateway, Role
from agents.llm.replies import clip_to, lean_schema, read_json, without_last, without_thoughts
from agents.llm.tokens import estimate_tokens
from agents.text.sentences import ends_sentence, split_sentences

T = TypeVar("T")
Schema = TypeVar("Schema", bound=BaseModel)

# Kept free for the chat template, and for the error in estimating tokens.
MARGIN = 150
# Where an agent's task and its results do not both fit, the task gets this share.
TASK_SHARE = 0.5


class Model:
    """A prompt has three parts: `instructions`, which stay the same and so can be cached by
    the provider; `context`, whose last items are dropped if the window is too small; and `task`.
    """

    def __init__(self, config: Config, role: Role, journal: Journal | None) -> None:
        if not config.has_model:
            raise ConfigError(
                "This needs a model: choose one in the settings, or set OPENAI_API_KEY."
            )
        self._gateway = Gateway(config, role, journal)
        self.name, self.parallel = self._gateway.name, self._gateway.parallel

    @classmethod
    def standalone(cls, config: Config, role: Role = "main") -> "Model":
        """A model outside any run, with no budget and no trajectory."""
        return cls(config, role, None)

    def room(self, output_tokens: int) -> int:
        """How many tokens of prompt fit beside a reply of this size."""
        reply = self._gateway.reply_cap(output_tokens) + self._gateway.thinking_tokens
        return max(self._gateway.window - reply - MARGIN, 200)

    async def text(
        self,
        instructions: str,
        task: str,
        *,
        context: Sequence[str] = (),
        agent: str = "writer",
        max_tokens: int = 600,
        variant: int = 0,
        on_text: Callable[[str], None] | None = None,
    ) -> str:
        """Return prose. Each `variant` above zero is a fresh and more varied answer."""

        def build(shown: Sequence[str], complaint: str) -> ModelCall:
            call = self._call(instructions, shown, f"{task}\n{complaint}".strip(), max_tokens)
            call.temperature = 0.8 if variant else call.temperature
            call.on_text = (lambda text: on_text(without_thoughts(text))) if on_text else None
            return call

        def read(reply: Completion) -> str:
            if reply.cut_off and reply.text and not ends_sentence(reply.text):
                unfinished = split_sentences(reply.text.splitlines()[-1])[-1:] or [""]
                reply.text = reply.text.removesuffix(unfinished[0]).strip()
            if not reply.text:
                raise BadReply("The reply held no finished text.")
            if reply.cut_off:
                self._gateway.report(f"A reply for {agent} was cut off, and ends earlier.", agent)
                self._gateway.note("cut_off")
            return reply.text

        return await self._past_filter(
            context, lambda shown: self._gateway.ask(partial(build, shown), read, agent, variant)
        )

    async def structured(
        self,
        schema: type[Schema],
        instructions: str,
        task: str,
        *,
        context: Sequence[str] = (),
        agent: str = "planner",
        max_tokens: int = 400,
    ) -> Schema:
        """Return an instance of `schema`. Name its fields in the prompt: not all models see it."""
        shape = lean_schema(schema)

        def build(shown: Sequence[str], complaint: str) -> ModelCall:
            wanted = f"{task}\n{complaint}".strip()
            return self._json_call(shape, instructions, shown, wanted, max_tokens, agent)

        def read(reply: Completion) -> Any:
            try:
                value = schema.model_validate(clip_to(self._json(reply, agent), shape))
            except ValidationError as error:
                # A server that held the model to the schema could not have sent this.
                self._gateway.endpoint.ignores_schemas |= not reply.cut_off
                first = error.errors()[0]
                where = ".".join(map(str, first["loc"])) or "the reply"
                advice = " It was cut off, so be briefer." if reply.cut_off else ""
                raise BadReply(
                    f"The JSON was not valid ({where}: {first['msg']}).{advice}"
                ) from None
            return value.model_dump(mode="json", by_alias=True)

        answer = await self._past_filter(
            context, lambda shown: self._gateway.ask(partial(build, shown), read, agent)
        )
        return schema.model_validate(answer)

    async def act(
        self,
        instructions: str,
        task: str,
        history: Sequence[actions.Exchange],
        tools: list[Json],
        *,
        must_call: bool,
        agent: str,
        max_tokens: int = 300,
    ) -> tuple[str, list[Json]]:
        """Return what the model said and the tool calls it made, each as `{name, args}`."""
        schemas = {tool["name"]: tool["parameters"] for tool in tools}

        def by_schema() -> bool:
            return "tools" in self._gateway.endpoint.refuses

        def build(shown: Sequence[actions.Exchange], complaint: str) -> ModelCall:
            offer = actions.menu(tools, must_call) if by_schema() else json.dumps(tools)
            room = self.room(max_tokens) - estimate_tokens(instructions + offer)
            asked = _shorten(task, int(room * TASK_SHARE) if shown else room)
            recent = actions.latest(actions.said_once(asked, shown), room - estimate_tokens(asked))
            if not by_schema():
                call = self._call(instructions, (), asked, max_tokens)
                needs_echo = "bare_calls" in self._gateway.endpoint.refuses
                call.messages += actions.as_messages(recent, needs_echo=needs_echo)
                call.tools, call.must_call = tools, must_call
                return call
            self._gateway.report(
                f"{self.name} takes no tools, so agents choose actions through a JSON schema.",
                agent,
            )
            wanted = "\n\n".join(filter(None, [asked, *actions.as_text(recent), complaint]))
            menu = f"{instructions}\n{offer}"
            shape = actions.choice_schema(tools, must_call)
            return self._json_call(shape, menu, (), wanted, max_tokens, agent)

        def read(reply: Completion) -> list[Any]:
            text, calls = reply.text, reply.calls
            if by_schema():
                text, calls = "", actions.read_choice(self._json(reply, agent), tools)
            elif reply.cut_off:
                self._gateway.report(f"A reply for {agent} was cut off, and ends earlier.", agent)
                for call in calls[-1:]:
                    call["args"] = without_last(call["args"])
            for call in calls:
                call["args"] = clip_to(call["args"], schemas.get(call["name"], {}))
            return [text, calls]

        text, calls = await self._past_filter(
            history, lambda shown: self._gateway.ask(partial(build, shown), read, agent)
        )
        return text, calls

    async def _past_filter(
        self, items: Sequence[Any], ask: Callable[[Sequence[Any]], Awaitable[T]]
    ) -> T:
        """Ask with all the passages or results. If a content filter refuses, try with half."""
        middle = len(items) // 2
        for shown in [items, items[:middle], items[middle:]] if middle else [items]:
            try:
                return await ask(shown)
            except Filtered as error:
                self._gateway.note("filtered")
                refusal = error
        raise refusal

    def _json(self, reply: Completion, agent: str) -> Any:
        value = read_json(reply.text)
        # Some models end whole JSON with tabs until the cap, and lose only a closing brace.
        if not reply.cut_off or reply.text.endswith(("}", "]")):
            return value
        self._gateway.report(f"A reply for {agent} was cut off, and ends earlier.", agent)
        return without_last(value)

    def _json_call(
        self,
        shape: Json,
        instructions: str,
        context: Sequence[str],
        task: str,
        max_tokens: int,
        agent: str,
    ) -> ModelCall:
        endpoint = self._gateway.endpoint
        if "schema" in endpoint.refuses or endpoint.ignores_schemas:
            self._gateway.report(f"{self.name} keeps to no JSON schema, so prompts show it.", agent)
            instructions += f"\nReply with nothing but JSON of this schema: {json.dumps(shape)}"
        call = self._call(instructions, context, task, max_tokens)
        call.schema = shape
        return call

    def _call(
        self, instructions: str, context: Sequence[str], task: str, max_tokens: int
    ) -> ModelCall:
        room = self.room(max_tokens) - estimate_tokens(instructions)
        # The first item of context is worth more than the middle of an overlong task.
        first = min(estimate_tokens(context[0]), room // 2) if context else 0
        task = _shorten(task, room - first)
        room -= estimate_tokens(task)
        kept = [_shorten(item, room) for item in context[:1]]
        room -= sum(map(estimate_tokens, kept))
        for item in context[1:]:
            if (room := room - estimate_tokens(item)) < 0:
                break
            kept.append(item)
        # The best item goes nearest the task, where a small model pays most attention.
        messages = [
            {"role": "system", "content": instructions},
            {"role": "user", "content": "\n\n".join([*reversed(kept), task])},
        ]
        return ModelCall(messages, self._gateway.reply_cap(max_tokens))


def _shorten(text: str, tokens: int) -> str:
    """Cut out the middle: a long request says what it wants at its start and its end."""
    size = estimate_tokens(text)
    if size <= tokens:
        return text
    half = max(len(text) * tokens // size // 2 - 4, 40)
    return f"{text[:half]} … {text[-half:]}"
