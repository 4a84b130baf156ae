"""One attempt at one call to an OpenAI-compatible server."""

import asyncio
import json
import math
import time
from typing import Any
from weakref import WeakKeyDictionary

import openai
from langchain_openai import ChatOpenAI
from pydantic import SecretStr

from agents.config import Config
from agents.llm.calls import Completion, Json, ModelCall
from agents.llm.failures import OutOfRoom, explain
from agents.llm.replies import read_json
from agents.web.network import client_options
from agents.web.shared import for_this_loop

# A reply may take this many times the silence limit in all, however steadily it trickles.
DEADLINE_FACTOR = 5
SHOW_EVERY = 0.25
FIRST_THINKING, MOST_THINKING = 4000, 64_000
# A window is learnt anew after this long: the server may have been busy, or set up differently.
WINDOW_SECONDS = 3600
# llama.cpp cannot make a grammar of a bound this large, and Ollama's model then crashes.
GRAMMAR_LIMIT = 2000
BOUNDS = ("minLength", "maxLength", "minItems", "maxItems")


def without_large_bounds(schema: Any) -> Any:
    """A schema that any server can compile. Replies are still held to the whole one."""
    if isinstance(schema, list):
        return [without_large_bounds(item) for item in schema]
    if not isinstance(schema, dict):
        return schema
    return {
        key: without_large_bounds(value)
        for key, value in schema.items()
        if not (key in BOUNDS and isinstance(value, int) and value >= GRAMMAR_LIMIT)
    }


class Endpoint:
    """A model at an address, and what this process has learnt about it from its replies."""

    def __init__(self, config: Config, model: str) -> None:
        self.model, self._effort = model, config.reasoning_effort
        self.timeout = config.model_timeout or (600 if config.serves_one_call else 120)
        is_openai = not config.base_url or "//api.openai.com" in config.base_url
        self.refuses: set[str] = {"max_tokens", "temperature"} if is_openai else set()
        self.ignores_schemas = False
        # Thinking counts against the output cap, so a model that thinks gets this much more.
        self.thinking_tokens = FIRST_THINKING if is_openai else 0
        self._longest_prompt = self._longest_call = 0
        self._window, self._window_until = 0, 0.0
        address = config.base_url or "https://api.openai.com/v1"
        options = client_options(address)
        self._chat = ChatOpenAI(
            model=model,
            api_key=SecretStr(config.api_key or "unused"),
            base_url=address,
            timeout=self.timeout,
            max_retries=0,
            use_responses_api=True,
            # The SDK's usual transport parses HTTP in Python, which many runs feel.
            http_async_client=for_this_loop(openai.DefaultAioHttpClient, **options),
            # Never used, but one left to the library would read the proxy settings its own way.
            http_client=openai.DefaultHttpxClient(**options),
        )

    @property
    def window(self) -> float:
        return self._window if time.monotonic() < self._window_until else math.inf

    def learn_window(self, tokens: int) -> None:
        self._window = int(min(tokens, self.window))
        self._window_until = time.monotonic() + WINDOW_SECONDS

    def learn_length(self, call: ModelCall) -> None:
        self._longest_prompt = max(self._longest_prompt, call.size)
        self._longest_call = max(self._longest_call, call.total)

    def has_taken(self, call: ModelCall) -> bool:
        """Whether it has answered a prompt this long, and one this long with its reply's cap."""
        return call.size <= self._longest_prompt and call.total <= self._longest_call

    def learn_thinking(self, call: ModelCall, reply: Completion) -> None:
        """Make room for a model that thinks, and more if this call's room was not enough."""
        if reply.has_thought:
            needed = 4 * call.thinking_tokens if reply.cut_off else 0
            room = max(self.thinking_tokens, needed, FIRST_THINKING)
            self.thinking_tokens = min(room, MOST_THINKING)

    async def attempt(self, call: ModelCall, setting: str) -> Completion:
        by_responses = bool(call.tools) and "chat_tools" in self.refuses
        body, used = self._body(call)
        try:
            async with asyncio.timeout(self.timeout * DEADLINE_FACTOR):
                return await (
                    self._respond(call, body) if by_responses else self._chat_call(call, body)
                )
        except Exception as error:
            used |= {"responses" if by_responses else "chat_tools"} if call.tools else set()
            failure = explain(error, self.model, setting, used)
            if isinstance(failure, OutOfRoom):
                return Completion(
                    cut_off=True, output_tokens=call.max_tokens + call.thinking_tokens
                )
            raise failure from None

    def _body(self, call: ModelCall) -> tuple[Json, set[str]]:
        """The request, and the features in it that a server may refuse."""
        used = {"max_tokens", "temperature"} - self.refuses
        cap = "max_tokens" if "max_tokens" in used else "max_completion_tokens"
        body: Json = {"messages": call.messages, cap: call.max_tokens + call.thinking_tokens}
        if "temperature" in used:
            body["temperature"] = call.temperature
        if self._effort and "effort" not in self.refuses:
            used.add("effort")
            body["reasoning_effort"] = self._effort
        if call.schema and "schema" not in self.refuses:
            used.add("schema")
            form = {"name": "reply", "schema": without_large_bounds(call.schema)}
            body["response_format"] = {"type": "json_schema", "json_schema": form}
        if call.tools:
            is_required = call.must_call and "required" not in self.refuses
            used |= {"tools", "bare_calls", *(["required"] if is_required else [])}
            tools = map(without_large_bounds, call.tools)
            body["tools"] = [{"type": "function", "function": tool} for tool in tools]
            body["tool_choice"] = "required" if is_required else "auto"
        return body, used

    async def _chat_call(self, call: ModelCall, body: Json) -> Completion:
        # LangChain's messages would drop the fields that some servers need back and rename the
        # cap, and one for each streamed token costs more CPU than all else that a run does.
        reply, finished, due = Completion(), False, 0.0
        stream = {"stream": True, "stream_options": {"include_usage": True}} if call.on_text else {}
        async with self._chat.async_client.with_streaming_response.create(
            model=self.model, messages=[], extra_body=body, **stream
        ) as response:
            if "event-stream" not in response.headers.get("content-type", ""):
                finished = reply.take(whole := await response.json()) or bool(whole.get("choices"))
            else:
                async for line in response.iter_lines():
                    if line.startswith("data:"):
                        data = line[5:].strip()
                        finished |= data == "[DONE]" or reply.take(json.loads(data))
                        if call.on_text and time.monotonic() > due:
                            due = time.monotonic() + SHOW_EVERY
                            call.on_text(reply.text)
        if not finished:
            raise ValueError("the reply broke off before its end")
        return reply

    async def _respond(self, call: ModelCall, body: Json) -> Completion:
        """The same call through the Responses API, for a model that takes tools only there."""
        options = {name: body[name] for name in ("tools", "tool_choice")}
        options["max_completion_tokens"] = call.max_tokens + call.thinking_tokens
        if effort := body.get("reasoning_effort"):
            options["reasoning"] = {"effort": effort}
        # With no callbacks, LangGraph's own streaming stays out of the call.
        message = await self._chat.ainvoke(call.messages, {"callbacks": []}, **options)
        calls = [{"name": made["name"], "args": made["args"]} for made in message.tool_calls]
        for broken in message.invalid_tool_calls:
            args = read_json(broken["args"] or "")
            args = args if isinstance(args, dict) else {}
            calls.append({"name": broken["name"] or "", "args": args})
        reason = (message.response_metadata.get("incomplete_details") or {}).get("reason")
        usage = message.usage_metadata
        return Completion(
            text=str(message.text),
            calls=calls,
            cut_off=reason == "max_output_tokens",
            filtered=reason == "content_filter",
            input_tokens=usage["input_tokens"] if usage else 0,
            output_tokens=usage["output_tokens"] if usage else 0,
        )


_endpoints: WeakKeyDictionary[asyncio.AbstractEventLoop, dict[object, Endpoint]] = (
    WeakKeyDictionary()
)


def endpoint_for(config: Config, model: str) -> Endpoint:
    """Runs share endpoints, and with them connections, until a setting changes."""
    known = _endpoints.setdefault(asyncio.get_running_loop(), {})
    settings = (config.model_timeout, config.reasoning_effort, config.context_tokens)
    if (key := (model, config.base_url, config.api_key, *settings)) not in known:
        known[key] = Endpoint(config, model)
    return known[key]
