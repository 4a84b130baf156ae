"""Working out a model's window from a prompt that it refused, or cut without a word."""

import re

from agents.llm.calls import Completion, ModelCall

SMALLEST_WINDOW = 1024
# No tokenizer gets more than this many characters into a token, over a whole prompt.
MOST_CHARACTERS_A_TOKEN = 7
# A server that cuts leaves at least half of the smallest window in use.
LEAST_LEFT = 900


def window_after_refusal(call: ModelCall, words: str) -> int:
    """The limit that the server's words name, or else two thirds of what it refused."""
    size = call.total
    numbers = (int(digits.replace(",", "")) for digits in re.findall(r"\d[\d,]{3,8}", words))
    limits = [number for number in numbers if number % 512 == 0 and number < size]
    return max(max(limits, default=size * 2 // 3), SMALLEST_WINDOW)


def window_after_cut(call: ModelCall, reply: Completion) -> int | None:
    """The window of a server whose usage shows that it read only a part of the prompt."""
    read = reply.input_tokens
    if read < LEAST_LEFT or call.size < 1.25 * read:
        return None
    # Windows are powers of two, and a prompt that was cut to one fills it or half of it.
    if (full := 1 << (read - 1).bit_length()) - read <= 2 and call.size > 1.5 * full:
        return full if call.size < 2 * full else 2 * full
    characters = sum(len(" ".join(m["content"].split())) for m in call.messages)
    if characters > read * MOST_CHARACTERS_A_TOKEN:
        return min(2 * read, call.size * 2 // 3)
    return None
