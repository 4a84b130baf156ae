"""Counting what a run spends, and stopping it at its limits."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager, nullcontext
from typing import Any

from agents.asking.limits import BARE_WRITING, FULL_WRITING, Limits, limits_for
from agents.asking.request import Request
from agents.config import Config
from agents.errors import LimitExceeded
from agents.journal.ledger import Ledger
from agents.journal.pledges import pledged
from agents.journal.prices import cost_of
from agents.journal.steps import Allowance, Step

# Of a tight budget, research gets the rest: a report needs something to be written from.
WRITING_SHARE = 0.6
RESEARCH_SHARE_OF_TIME = 0.5


def _add(total: dict[str, Any], step: Step) -> None:
    total["calls"] = total.get("calls", 0) + 1
    total["input_tokens"] = total.get("input_tokens", 0) + step.input_tokens
    total["output_tokens"] = total.get("output_tokens", 0) + step.output_tokens
    # One unknown price makes the sum unknown. It never counts as zero.
    cost = total.get("cost", 0)
    total["cost"] = None if cost is None or step.cost is None else round(cost + step.cost, 8)


def no_usage() -> dict[str, Any]:
    return {"calls": 0, "input_tokens": 0, "output_tokens": 0, "cost": 0.0, "agents": {}}


class Budget:
    def __init__(self, request: Request, config: Config, ledger: Ledger) -> None:
        self._request, self._config, self._ledger = request, config, ledger
        self._started = time.monotonic() - ledger.seconds
        self._allowance = Allowance()
        self._calls_under_way, self._tokens_under_way, self._cost_under_way = 0, 0, 0.0
        self.usage = no_usage()
        for step in ledger.steps:
            self.count(step)

    def count(self, step: Step) -> None:
        if step.kind == "model" and (step.input_tokens or not step.error):
            _add(self.usage, step)
            _add(self.usage["agents"].setdefault(step.agent, {}), step)

    async def refresh(self) -> None:
        self._allowance = await self._ledger.allowance()

    @property
    def limits(self) -> Limits:
        return limits_for(self._request, self._config)

    @property
    def seconds(self) -> float:
        return time.monotonic() - self._started

    @property
    def tokens_left(self) -> int:
        """Roughly what the tightest budget still buys, at four tokens read to one written."""
        price = cost_of(self._config, self._config.model, 800, 200)
        limits = [tokens for tokens, _ in self._tokens()]
        limits += [int(cost / price * 1000) for cost, _ in self._costs() if price]
        return min(limits) + self._tokens_under_way

    @property
    def is_low(self) -> bool:
        """Whether research must stop now, to leave enough for writing and checking."""
        words, limits, left = self._request.expected_words, self.limits, self.tokens_left
        tokens = left + self.usage["input_tokens"] + self.usage["output_tokens"]
        kept_tokens = min(FULL_WRITING.tokens(words), tokens * WRITING_SHARE)
        kept_calls = min(FULL_WRITING.calls(words), limits.calls * WRITING_SHARE)
        return (
            self.is_bare
            or left < kept_tokens
            or limits.calls - self.usage["calls"] < kept_calls
            or self.seconds > limits.minutes * 60 * RESEARCH_SHARE_OF_TIME
        )

    @property
    def is_bare(self) -> bool:
        """Whether what is left buys no more than the sections and their check."""
        words, calls = self._request.expected_words, self.limits.calls - self.usage["calls"]
        return self.tokens_left < BARE_WRITING.tokens(words) or calls < BARE_WRITING.calls(words)

    @asynccontextmanager
    async def in_time(self, *, afresh: bool = False) -> AsyncIterator[None]:
        """Stop what runs inside once the run's minutes are over. `afresh` counts them from now."""
        minutes = self.limits.minutes
        try:
            async with asyncio.timeout(minutes * 60 - (0 if afresh else self.seconds)) as deadline:
                yield
        except TimeoutError:
            if not deadline.expired():
                raise
            raise LimitExceeded(
                f"The run took over {minutes:g} minutes (FOOTNOTE_MAX_RUN_MINUTES)."
            ) from None

    @asynccontextmanager
    async def reserve(self, model: str, read: int, written: int) -> AsyncIterator[None]:
        """Hold the most that a call can use, or refuse it."""
        tokens, cost = read + written, cost_of(self._config, model, read, written) or 0
        while True:
            if not (short := await self._short_of(tokens, cost)):
                self._hold(1, tokens, cost)
                try:
                    async with self._pledged(tokens, cost) as fits:
                        if fits:
                            yield
                            return
                finally:
                    self._hold(-1, -tokens, -cost)
            elif not self._calls_under_way:
                advice = "Raise it, or ask for fewer words."
                raise LimitExceeded(f"The run stopped at its budget of {short[0]}. {advice}")
            # Calls under way hold more than they will use, so there may be room once they end.
            await asyncio.sleep(0.1)

    def _pledged(self, tokens: int, cost: float) -> AbstractAsyncContextManager[bool]:
        if self._allowance == Allowance():
            return nullcontext(True)
        return pledged(self._ledger.owner, tokens, cost, self._allowance)

    async def _short_of(self, tokens: int, cost: float) -> list[str]:
        await self.refresh()
        short = [what for left, what in self._tokens() if left < tokens]
        short += [what for left, what in self._costs() if left < cost]
        if self.usage["calls"] + self._calls_under_way >= self.limits.calls:
            short.append(f"{self.limits.calls} model calls (FOOTNOTE_MAX_MODEL_CALLS)")
        return short

    def _hold(self, calls: int, tokens: int, cost: float) -> None:
        self._calls_under_way += calls
        self._tokens_under_way += tokens
        self._cost_under_way += cost

    def _tokens(self) -> list[tuple[int, str]]:
        used = self.usage["input_tokens"] + self.usage["output_tokens"] + self._tokens_under_way
        site, own = self.limits.tokens, self._request.max_tokens
        left = [(site - used, f"{site:,} tokens (FOOTNOTE_MAX_TOKENS)")]
        if own is not None:
            left.append((own - used, f"{own:,} tokens (the request's max_tokens)"))
        if self._allowance.tokens is not None:
            owed = self._tokens_under_way
            left.append((self._allowance.tokens - owed, "monthly tokens for this user"))
        return left

    def _costs(self) -> list[tuple[float, str]]:
        left = []
        if (own := self._request.max_cost) is not None:
            used = (self.usage["cost"] or 0) + self._cost_under_way
            left.append((own - used, f"${own:g} (the request's max_cost)"))
        if self._allowance.cost is not None:
            owed = self._cost_under_way
            left.append((self._allowance.cost - owed, "monthly cost for this user"))
        return left
