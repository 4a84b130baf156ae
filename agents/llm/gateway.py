"""The way of every model call: replayed if paid for, else budgeted, queued, retried and mended."""

import json
from collections.abc import Callable
from contextlib import AbstractAsyncContextManager, nullcontext
from typing import Any, Literal, TypeVar

from agents.config import Config
from agents.errors import BadReply, ServiceError
from agents.llm.endpoint import Call, Endpoint, Reply, endpoint_for
from agents.llm.failures import Overflow, Refused
from agents.llm.prices import cost_of, window_of
from agents.llm.replies import without_thoughts
from agents.llm.tokens import estimate_tokens
from agents.run.journal import Journal
from agents.run.records import Step
from agents.web.queues import fair_queue
from agents.web.retry import retrying

T = TypeVar("T")
Role = Literal["main", "fast", "judge"]

ATTEMPTS, LONGEST_WAIT = 7, 120
BAD_REPLIES, OVERFLOWS = 3, 4
HOSTED_CONCURRENCY = 256
THINKING_TOKENS, SMALLEST_CAP = 4000, 400


class Gateway:
    def __init__(self, config: Config, role: Role, journal: Journal | None) -> None:
        own = {"main": "", "fast": config.fast_model, "judge": config.judge_model}[role]
        self.name = own or config.model
        self.parallel = config.model_concurrency or (
            1 if config.serves_one_call else HOSTED_CONCURRENCY
        )
        self._setting = f"FOOTNOTE_{role.upper()}_MODEL" if own else "FOOTNOTE_MODEL"
        self._config, self._journal = config, journal
        # Learnt for one run only: a busy server may report an overflow that is not the prompt's.
        self.window = window_of(config, self.name)

    @property
    def thinking_tokens(self) -> int:
        return min(THINKING_TOKENS, self.window // 3) if self.endpoint.thinks else 0

    def reply_cap(self, wanted: int) -> int:
        """Steps ask for room for the fullest reply. A small window or budget gives less."""
        spare = self._journal.budget.tokens_left // 4 if self._journal else wanted
        return min(wanted, self.window // 3, max(spare, SMALLEST_CAP))

    @property
    def endpoint(self) -> Endpoint:
        return endpoint_for(self._config, self.name)

    def report(self, message: str, agent: str) -> None:
        if self._journal:
            self._journal.emit_once("fallback", message, agent)

    async def ask(
        self,
        build: Callable[[str], Call],
        read: Callable[[Reply], T],
        agent: str,
        salt: object = "",
    ) -> T:
        """Call until `read` accepts a reply.

        `build` makes the call to suit what is known of the model now. It is given what was
        wrong with the last reply, if anything was.
        """
        complaint, bad_replies, overflows = "", 0, 0
        while True:
            call = build(complaint)
            spare = self._journal.budget.tokens_left // 8 if self._journal else THINKING_TOKENS
            call.thinking_tokens = max(min(self.thinking_tokens, spare), 0)
            try:
                return await self._once(call, read, agent, salt)
            except Refused as refusal:
                self.endpoint.refuses.add(refusal.feature)
            except Overflow:
                if (overflows := overflows + 1) > OVERFLOWS:
                    raise
                size = min(self.window, _size(call) + call.max_tokens)
                self.window = max(1024, size * 2 // 3)
                self.report(f"A prompt was too long for {self.name}, so prompts were cut.", agent)
            except BadReply as error:
                if (bad_replies := bad_replies + 1) >= BAD_REPLIES:
                    raise BadReply(
                        f"The model {self.name} gave no usable reply in {BAD_REPLIES} tries: "
                        f"{error} Retry, or set {self._setting} to a stronger model."
                    ) from None
                complaint = str(error)
                self.report(f"Asking {self.name} again for {agent}: {error}", agent)

    async def _once(self, call: Call, read: Callable[[Reply], T], agent: str, salt: object) -> T:
        async def make(step: Step) -> T:
            async with self._reserved(call):
                reply = await retrying(
                    lambda: self._attempt(call),
                    attempts=ATTEMPTS,
                    patience=LONGEST_WAIT,
                    on_wait=lambda error, _: self.report(f"{error} Trying again.", agent),
                )
            written = reply.text + (json.dumps(reply.calls) if reply.calls else "")
            step.input_tokens = reply.input_tokens or _size(call)
            step.output_tokens = reply.output_tokens or estimate_tokens(written)
            step.cost = cost_of(self._config, self.name, step.input_tokens, step.output_tokens)
            step.output = written
            plain = without_thoughts(reply.text)
            if reply.cut_off and not reply.calls and (not plain or plain != reply.text.strip()):
                self.endpoint.thinks = True
            reply.text = plain
            return read(reply)

        asked: dict[str, Any] = {"messages": call.messages}
        asked |= {"schema": call.schema} if call.schema else {}
        asked |= {"tools": [tool["name"] for tool in call.tools]} if call.tools else {}
        step = Step("model", self.name, agent, input=asked)
        return await (self._journal.once(step, make, salt) if self._journal else make(step))

    def _reserved(self, call: Call) -> AbstractAsyncContextManager[None]:
        if not self._journal:
            return nullcontext()
        written = call.max_tokens + call.thinking_tokens
        return self._journal.budget.reserve(self.name, _size(call), written)

    async def _attempt(self, call: Call) -> Reply:
        # The slot is held for one attempt, so a call that is backing off blocks no other.
        queue = fair_queue(f"model {self._config.base_url}", self.parallel)
        async with queue.slot(self._journal.owner if self._journal else ""):
            try:
                return await self.endpoint.attempt(call, self._setting)
            except ServiceError as error:
                error.args = (self._config.redact(str(error)),)
                raise


def _size(call: Call) -> int:
    return estimate_tokens(json.dumps([call.messages, call.tools], ensure_ascii=False))
