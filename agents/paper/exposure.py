"""What a draft gives away of the passages that a reader may not see."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import Any

from agents.paper.draft import Draft

# Shorter figures and phrases turn up in unrelated texts by chance.
TELLING_DIGITS, TELLING_WORDS = 3, 6


def passages_in(content: Any) -> set[int]:
    """Every passage that a dumped draft, or a part of one, refers to, wherever it does."""
    return {value for name, value in _leaves(content) if name in ("passage", "passages") and value}


def without_hidden(draft: Draft, hidden: Collection[int]) -> Draft:
    """A dropped claim is no part of the report, so it does not make its passages public."""
    dropped = [s for s in draft.dropped if passages_in(s.model_dump()).isdisjoint(hidden)]
    return draft.model_copy(update={"dropped": dropped})


def exposed(
    draft: Draft, hidden: Collection[int], texts: Mapping[int, str], known: Any
) -> list[int]:
    """The hidden passages that the draft cites, or repeats a figure or a phrase of.

    `texts` has every passage by its number, and `known` is plain data with all else that the
    reader has read or written.
    """
    content = without_hidden(draft, hidden).model_dump(exclude={"labels", "notes"})
    new = _traces(_texts(content)) - _traces(_texts(known))
    repeated = {n: shared for n in hidden if (shared := new & _traces([texts[n]]))}
    public = _traces(text for n, text in texts.items() if n not in hidden) if repeated else set()
    numbers = {number for number, shared in repeated.items() if shared - public}
    return sorted(numbers | passages_in(content).intersection(hidden))


def _leaves(value: Any, name: str = "") -> Iterator[tuple[str, Any]]:
    if isinstance(value, dict):
        for key, item in value.items():
            yield from _leaves(item, key)
    elif isinstance(value, list | tuple):
        for item in value:
            yield from _leaves(item, name)
    else:
        yield name, value


def _texts(content: Any) -> Iterator[str]:
    return (value for _, value in _leaves(content) if isinstance(value, str))


def _traces(texts: Iterable[str]) -> set[str]:
    found: set[str] = set()
    for text in texts:
        words = re.findall(r"\w+", re.sub(r"(?<=\d)[,.'\u00a0\u202f](?=\d)", "", text.casefold()))
        found.update(word for word in words if sum(map(str.isdigit, word)) >= TELLING_DIGITS)
        starts = range(len(words) - TELLING_WORDS + 1)
        found.update(" ".join(words[start : start + TELLING_WORDS]) for start in starts)
    return found
