"""The arithmetic of staying inside a service's limits. Times are seconds since the epoch."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Protocol

from agents.errors import ConfigError

PERIODS = {"second": 1, "minute": 60, "hour": 3600, "day": 86_400, "month": 31 * 86_400}
# The time of each request is kept for as long as it counts.
MOST_REQUESTS = 10_000
# A request arrives a little after it was counted, so it counts a little longer.
MARGIN_SHARE, MOST_MARGIN = 0.05, 2
LONGEST_PAUSE = PERIODS["day"]


@dataclass(frozen=True)
class RequestLimit:
    """At most this many requests in any stretch of this many seconds."""

    requests: int
    seconds: float

    def __str__(self) -> str:
        periods = (f"per {name}" for name, seconds in PERIODS.items() if seconds == self.seconds)
        return f"{self.requests:,} {next(periods, f'in {self.seconds:g} s')}"

    @property
    def span(self) -> float:
        return self.seconds + min(self.seconds * MARGIN_SHARE, MOST_MARGIN)


def parse_limits(text: str, setting: str) -> tuple[RequestLimit, ...]:
    """Read a setting such as `50/hour, 250/month`, or `off`."""
    if text.lower() == "off":
        return ()
    limits = []
    for entry in text.lower().split(","):
        found = re.fullmatch(r"\s*([0-9]{1,5})\s*/\s*(\w+)\s*", entry)
        if not (found and found[2] in PERIODS and 0 < int(found[1]) <= MOST_REQUESTS):
            raise ConfigError(
                f"{setting} is not valid. Write it like 50/hour, 250/month, with numbers from 1 "
                f"to {MOST_REQUESTS} and one of {', '.join(PERIODS)}; or write off."
            )
        limits.append(RequestLimit(int(found[1]), PERIODS[found[2]]))
    return tuple(limits)


@dataclass(frozen=True)
class Wait:
    """How long until a turn may be free, and what stands in the way if more than the interval."""

    seconds: float
    limit: RequestLimit | None = None
    pause_reason: str = ""

    def __str__(self) -> str:
        if self.seconds < 120:
            return f"{math.ceil(self.seconds)} s"
        minutes = math.ceil(self.seconds / 60)
        return f"{minutes} minutes" if minutes < 120 else f"{round(minutes / 60)} hours"


@dataclass
class Traffic:
    """What a site has sent to one service. No turn is booked ahead, so none piles up or is lost."""

    free_at: float = 0
    sent: list[float] = field(default_factory=list)
    paused_until: float = 0
    pause_reason: str = ""

    def take_turn(self, now: float, interval: float, limits: Sequence[RequestLimit]) -> Wait | None:
        """Count a request that is sent now, or say how long it must wait."""
        waits = [Wait(self.paused_until - now, pause_reason=self.pause_reason)]
        if interval:
            waits.append(Wait(self.free_at - now))
        waits += (
            Wait(self.sent[-limit.requests] + limit.span - now, limit)
            for limit in limits
            if len(self.sent) >= limit.requests
        )
        if (longest := max(waits, key=lambda wait: wait.seconds)).seconds > 0:
            return longest
        if interval:
            self.free_at = now + interval
        if limits:
            since = now - max(limit.span for limit in limits)
            self.sent = [*(moment for moment in self.sent if moment > since), now]
        return None

    def pause(self, now: float, seconds: float, reason: str) -> None:
        if (until := now + min(seconds, LONGEST_PAUSE)) > self.paused_until:
            self.paused_until, self.pause_reason = until, reason


class Paces(Protocol):
    """Every service's `Traffic`, kept where all of a site's processes see it."""

    async def take_turn(
        self, service: str, interval: float, limits: Sequence[RequestLimit]
    ) -> Wait | None: ...

    async def pause(self, service: str, seconds: float, reason: str) -> None: ...
