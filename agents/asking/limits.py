"""What a run may spend at its depth and length, and what it is likely to."""

from dataclasses import dataclass

from agents.asking.depth import EFFORTS, Depth
from agents.asking.request import Request
from agents.config import Config

# The first draft, and four revisions of all of it.
DRAFTS = 5


@dataclass(frozen=True)
class Writing:
    """What it takes to write and check one draft."""

    fixed_tokens: int
    tokens_per_word: int
    fixed_calls: int
    words_per_call: int

    def tokens(self, words: int) -> int:
        return self.fixed_tokens + words * self.tokens_per_word

    def calls(self, words: int) -> int:
        return self.fixed_calls + words // self.words_per_call


FULL_WRITING = Writing(15_000, 90, 8, 50)
# With the smallest portions of evidence, and no editing.
BARE_WRITING = Writing(1_000, 14, 5, 100)


@dataclass(frozen=True)
class Limits:
    tokens: int
    calls: int
    minutes: float


# The minutes leave room for a small model on a laptop.
LEAST_LIMITS: dict[Depth, Limits] = {
    "quick": Limits(tokens=500_000, calls=150, minutes=60),
    "standard": Limits(tokens=1_000_000, calls=300, minutes=60),
    "deep": Limits(tokens=3_000_000, calls=1_000, minutes=240),
}


def limits_for(request: Request, config: Config) -> Limits:
    """A setting holds for every run. Without one, a long report gets room for its revisions."""
    least, words = LEAST_LIMITS[request.depth], request.expected_words
    tokens = 2 * EFFORTS[request.depth].research_tokens + DRAFTS * FULL_WRITING.tokens(words)
    calls = least.calls // 3 + DRAFTS * FULL_WRITING.calls(words)
    minutes = least.minutes + words // 1000 * 10
    is_set = config.model_fields_set.__contains__
    return Limits(
        tokens=config.max_tokens if is_set("max_tokens") else max(least.tokens, tokens),
        calls=config.max_model_calls if is_set("max_model_calls") else max(least.calls, calls),
        minutes=config.max_run_minutes if is_set("max_run_minutes") else minutes,
    )


@dataclass(frozen=True)
class Forecast:
    """The least and the most that a report of the usual length is designed to take."""

    tokens: tuple[int, int]
    minutes: tuple[int, int]


FORECASTS: dict[Depth, Forecast] = {
    "quick": Forecast(tokens=(40_000, 80_000), minutes=(1, 2)),
    "standard": Forecast(tokens=(100_000, 300_000), minutes=(3, 8)),
    "deep": Forecast(tokens=(300_000, 1_400_000), minutes=(10, 30)),
}
