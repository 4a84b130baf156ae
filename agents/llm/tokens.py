"""Token counts without a tokenizer, which would differ by model and need a download."""

from collections.abc import Iterable


def estimate_tokens(text: str) -> int:
    """An estimate that errs high. Scripts beyond ASCII take about a token a character."""
    if text.isascii():
        return int(len(text) / 3.6) + 1
    plain = len(text.encode("ascii", "ignore"))
    extra_bytes = len(text.encode("utf-8", "ignore")) - len(text)
    return int(plain / 3.6 + extra_bytes * 0.65) + 1


def tokens_for(words: int, language: str) -> int:
    """An output cap that a text of this length stays well under."""
    return 40 + int(words * (2.2 if language == "en" else 5))


def within(tokens: float, texts: Iterable[str], *, at_least: int = 0) -> list[str]:
    """The first texts, as many as fit."""
    kept: list[str] = []
    for text in texts:
        if (tokens := tokens - estimate_tokens(text)) < 0 and len(kept) >= at_least:
            break
        kept.append(text)
    return kept
