"""The way of every model call: replayed if paid for, else budgeted, queued, retried and mended."""

from collections.abc import Callable
from contextlib import AbstractAsyncContextManager, nullcontext
from typing import Any, Literal, TypeVar

from agents.config import Config
from agents.errors import BadReply, FootnoteError, ServiceError
from agents.journal.journal import Journal
from agents.journal.prices import cost_of, window_of
from agents.journal.steps import Step
from agents.llm.calls import Completion, ModelCall
from agents.llm.endpoint import Endpoint, endpoint_for
from agents.llm.failures import Filtered, Overflow, Rejected, UnsupportedFeature
from agents.llm.replies import without_thoughts
from agents.llm.tokens import estimate_tokens
from agents.llm.windows import SMALLEST_WINDOW, window_after_cut, window_after_refusal
from agents.web.queues import fair_queue
from agents.web.retry import retrying

T = TypeVar("T")
Role = Literal["main", "fast", "judge"]

ATTEMPTS, LONGEST_WAIT = 7, 120
BAD_REPLIES, OVERFLOWS = 3, 7
HOSTED_CONCURRENCY = 256
SMALLEST_CAP = 400


class _Cut(ServiceError):
    """The server read only a part of the prompt."""

    def __init__(self, window: int) -> None:
        super().__init__(f"The server cut the prompt to fit about {window:,} tokens.")
        self.window = window


class _NeedsRoom(ServiceError):
    """Thinking left too little of the cap for the reply, and there is more to give."""


class Gateway:
    def __init__(self, config: Config, role: Role, journal: Journal | None) -> None:
        own = {"main": "", "fast": config.fast_model, "judge": config.judge_model}[role]
        self.name = own or config.model
        self.parallel = config.model_concurrency or (
            1 if config.serves_one_call else HOSTED_CONCURRENCY
        )
        self._setting = f"FOOTNOTE_{role.upper()}_MODEL" if own else "FOOTNOTE_MODEL"
        self._config, self._journal = config, journal
        self._window = window_of(config, self.name)

    @property
    def window(self) -> int:
        return int(min(self._window, self.endpoint.window))

    @property
    def thinking_tokens(self) -> int:
        """The room for thinking that the model needs, as far as its window and the budget go."""
        room = min(self.endpoint.thinking_tokens, self.window // 3)
        return (
            max(min(room, self._journal.budget.tokens_left // 8), 0)
            if room and self._journal
            else room
        )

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

    def note(self, label: str) -> None:
        if self._journal:
            self._journal.note(label)

    async def ask(
        self,
        build: Callable[[str], ModelCall],
        read: Callable[[Completion], T],
        agent: str,
        salt: object = "",
    ) -> T:
        """Call until `read` accepts a reply.

        `build` makes the call to suit what is known of the model now. It is given what was
        wrong with the last reply, if anything was.
        """
        complaint, bad_replies, window = "", 0, self._window
        refusals: list[ServiceError] = []
        given_up: set[str] = set()
        while True:
            call = build(complaint)
            call.thinking_tokens = self.thinking_tokens
            try:
                answer = await self._once(call, read, agent, salt)
            except UnsupportedFeature as refusal:
                if refusal.feature in given_up:
                    raise
                given_up.add(refusal.feature)
                self.endpoint.refuses.add(refusal.feature)
            except _NeedsRoom:
                self.report(f"{self.name} thinks before it answers, so it gets more room.", agent)
            except (Rejected, _Cut) as error:
                refusals.append(error)
                if len(refusals) > OVERFLOWS or not self._shrink(call, error):
                    self._window = window
                    raise _with_advice(refusals[0]) from None
            except Filtered:
                raise
            except BadReply as error:
                if (bad_replies := bad_replies + 1) >= BAD_REPLIES:
                    raise BadReply(
                        f"The model {self.name} gave no usable reply in {BAD_REPLIES} tries: "
                        f"{error} Retry, or set {self._setting} to a stronger model."
                    ) from None
                complaint = str(error)
                self.report(f"Asking {self.name} again for {agent}: {error}", agent)
            else:
                if refusals:
                    self.endpoint.learn_window(self._window)
                    self.report(
                        f"A prompt was too long for {self.name}, so prompts were cut.", agent
                    )
                return answer

    def _shrink(self, call: ModelCall, error: ServiceError) -> bool:
        """Try a smaller window, if the prompt's length can be what the server refused.

        Overflow has no common wording, so that holds for any prompt longer than all it has taken.
        """
        is_long = call.size > SMALLEST_WINDOW and not self.endpoint.has_taken(call)
        if isinstance(error, _Cut):
            smaller = error.window
        elif is_long or isinstance(error, Overflow):
            smaller = window_after_refusal(call, str(error))
        else:
            return False
        # A call made side by side may have learnt as much since this one was built.
        self._window = min(
            smaller, self._window if call.total > self._window else self._window * 4 // 5
        )
        return self._window >= SMALLEST_WINDOW * 4 // 5

    async def _once(
        self, call: ModelCall, read: Callable[[Completion], T], agent: str, salt: object
    ) -> T:
        async def make(step: Step) -> T:
            async with self._reserved(call):
                reply = await retrying(
                    lambda: self._attempt(call),
                    attempts=ATTEMPTS,
                    patience=LONGEST_WAIT,
                    on_wait=lambda error, _: self.report(f"{error} Trying again.", agent),
                )
            step.input_tokens = reply.input_tokens or call.size
            step.output_tokens = reply.output_tokens or estimate_tokens(reply.written)
            step.cost = cost_of(self._config, self.name, step.input_tokens, step.output_tokens)
            step.output = reply.written
            self._learn(call, reply)
            reply.text = without_thoughts(reply.text)
            return read(reply)

        asked: dict[str, Any] = {"messages": call.messages}
        asked |= {"schema": call.schema} if call.schema else {}
        asked |= {"tools": [tool["name"] for tool in call.tools]} if call.tools else {}
        step = Step("model", self.name, agent, input=asked)
        return await (self._journal.once(step, make, salt) if self._journal else make(step))

    def _learn(self, call: ModelCall, reply: Completion) -> None:
        """Take in what a reply shows of the model, and raise if the reply cannot stand."""
        endpoint = self.endpoint
        if reply.filtered:
            raise Filtered(f"The content filter of {self.name} stopped its reply.")
        if window := window_after_cut(call, reply):
            raise _Cut(window)
        endpoint.learn_length(call)
        endpoint.learn_thinking(call, reply)
        if reply.cut_off and reply.has_thought and self.thinking_tokens > call.thinking_tokens:
            raise _NeedsRoom("Thinking took up the room for the reply.")

    def _reserved(self, call: ModelCall) -> AbstractAsyncContextManager[None]:
        if not self._journal:
            return nullcontext()
        written = call.max_tokens + call.thinking_tokens
        return self._journal.budget.reserve(self.name, call.size, written)

    async def _attempt(self, call: ModelCall) -> Completion:
        # The slot is held for one attempt, so a call that is backing off blocks no other.
        queue = fair_queue(f"model {self._config.base_url}", self.parallel)
        async with queue.slot(self._journal.owner if self._journal else ""):
            try:
                return await self.endpoint.attempt(call, self._setting)
            except FootnoteError as error:
                error.args = (self._config.redact(str(error)),)
                raise


def _with_advice(error: ServiceError) -> ServiceError:
    advice = " Set FOOTNOTE_CONTEXT_TOKENS to the model's window."
    return ServiceError(str(error) + (advice if isinstance(error, Overflow | _Cut) else ""))
