"""Trying the configured models with real calls, one attempt each."""

import asyncio
import time
from dataclasses import replace

from agents.config import Config
from agents.errors import FootnoteError, ServiceError
from agents.journal.prices import window_of
from agents.llm.calls import Completion, ModelCall
from agents.llm.endpoint import Endpoint
from agents.llm.failures import UnsupportedFeature
from agents.llm.replies import read_json, without_thoughts
from reports.operations.diagnosis import Diagnosis

# Long enough for a local server to load its model.
PATIENCE_SECONDS = 90
SHAPE = {
    "type": "object",
    "properties": {"query": {"type": "string"}},
    "required": ["query"],
    "additionalProperties": False,
}
SEARCH = {"name": "search", "description": "Search the web.", "parameters": SHAPE}


def _call(prompt: str) -> ModelCall:
    return ModelCall([{"role": "user", "content": prompt}], max_tokens=60)


class ModelTrial:
    def __init__(self, config: Config, model: str, setting: str) -> None:
        self.model, self.setting = model, setting
        self.endpoint = Endpoint(config, model)
        self.window = window_of(config, model)
        self.patience = min(self.endpoint.timeout, PATIENCE_SECONDS)

    async def findings(self) -> list[Diagnosis]:
        text = await self.text()
        return [text] if text.level == "failed" else [text, await self.schema(), await self.tools()]

    async def text(self) -> Diagnosis:
        subject, started = f"{self.model}: text", time.monotonic()
        try:
            reply = await self.ask(_call("Reply with the one word: ready"))
        except FootnoteError as error:
            return Diagnosis(subject, "failed", str(error))
        if not without_thoughts(reply.text):
            advice = f"Check that {self.setting} names a chat model."
            return Diagnosis(subject, "failed", f"It answered with no text. {advice}")
        seconds, window = time.monotonic() - started, self.window
        message = f"It answered in {seconds:.1f} s. Prompts are packed to fit {window:,} tokens."
        return Diagnosis(subject, "ok", message)

    async def schema(self) -> Diagnosis:
        subject = f"{self.model}: JSON schema"
        call = _call('Give a web search about tides, as JSON with the key "query".')
        try:
            reply = await self.ask(replace(call, schema=SHAPE))
        except UnsupportedFeature:
            message = "The server takes no schema, so prompts will show it instead."
            return Diagnosis(subject, "warning", message)
        except FootnoteError as error:
            return Diagnosis(subject, "failed", str(error))
        value = read_json(without_thoughts(reply.text))
        if isinstance(value, dict) and isinstance(value.get("query"), str):
            return Diagnosis(subject, "ok", "It kept to the schema.")
        message = "It did not keep to the schema. Runs ask again, but a larger model does better."
        return Diagnosis(subject, "warning", message)

    async def tools(self) -> Diagnosis:
        subject = f"{self.model}: tools"
        call = replace(_call("Search the web for tides."), tools=[SEARCH], must_call=True)
        try:
            reply = await self.ask(call)
        except UnsupportedFeature:
            message = "It takes no tools, so agents will choose actions through a JSON schema."
            return Diagnosis(subject, "warning", message)
        except FootnoteError as error:
            return Diagnosis(subject, "failed", str(error))
        if any(made["name"] == SEARCH["name"] for made in reply.calls):
            return Diagnosis(subject, "ok", "It called the tool.")
        message = "It did not call the tool. A model trained to use tools researches better."
        return Diagnosis(subject, "warning", message)

    async def ask(self, call: ModelCall) -> Completion:
        """Adapt to the server as a run would, but wait for no failure to pass."""
        call = replace(call, thinking_tokens=self.endpoint.thinking_tokens)
        try:
            reply = await asyncio.wait_for(self.endpoint.attempt(call, self.setting), self.patience)
        except TimeoutError:
            raise ServiceError(
                f"It did not answer within {self.patience:g} s. If it is still loading, try "
                "again; otherwise check OPENAI_BASE_URL and FOOTNOTE_MODEL_TIMEOUT."
            ) from None
        except UnsupportedFeature as refused:
            if refused.feature in ("tools", "schema"):
                raise
            self.endpoint.refuses.add(refused.feature)
            return await self.ask(call)
        self.endpoint.learn_thinking(call, reply)
        if reply.cut_off and self.endpoint.thinking_tokens > call.thinking_tokens:
            return await self.ask(call)
        return reply


async def try_models(config: Config) -> list[Diagnosis]:
    settings = {config.model: "FOOTNOTE_MODEL"}
    settings.setdefault(config.fast_model or config.model, "FOOTNOTE_FAST_MODEL")
    settings.setdefault(config.judge_model or config.model, "FOOTNOTE_JUDGE_MODEL")
    findings = []
    for model, setting in settings.items():
        findings += await ModelTrial(config, model, setting).findings()
    return [replace(finding, message=config.redact(finding.message)) for finding in findings]
