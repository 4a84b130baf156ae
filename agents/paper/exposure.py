"""What a draft gives away of the passages that a reader may not see."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import Any

from agents.paper.draft import Draft

# Shorter figures and phrases turn up in unrelated texts by chance.
TELLING_DIGITS, TELLING_WORDS = 3, 6
HINTING_WORDS = 3
REASON_WITHHELD = "Only the report's owner sees the reason."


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


def without_telling_reasons(draft: Draft, hidden: Iterable[str], known: Iterable[str]) -> Draft:
    """A judge reads more passages than a claim comes to cite, and its reason may repeat them.

    `hidden` and `known` are the texts that the reader may not read, and may. A reason is short,
    so any figure or name that it shares with the hidden ones alone is telling.
    """
    draft = draft.model_copy(deep=True)
    sentences = [*draft.sentences, *draft.dropped, *draft.disagreements]
    telling = _hints(s.reason for s in sentences) & _hints(hidden)
    if telling:
        read = " ".join([*known, draft.title, *(s.text for s in sentences), *draft.labels.values()])
        telling -= _hints([read]) | set(_words(read.casefold()))
    for sentence in sentences:
        if telling & _hints([sentence.reason]):
            sentence.reason = REASON_WITHHELD
    return draft


def _hints(texts: Iterable[str]) -> set[str]:
    found: set[str] = set()
    for text in texts:
        words = _words(text)
        found.update(word.casefold() for word in words if not word.islower())
        starts = range(len(words) - HINTING_WORDS + 1)
        found.update(" ".join(words[start : start + HINTING_WORDS]).casefold() for start in starts)
    return found - {"a", "the", "it", "this", "no"}


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", re.sub(r"(?<=\d)[,.'\u00a0\u202f](?=\d)", "", text))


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
        words = _words(text.casefold())
        found.update(word for word in words if sum(map(str.isdigit, word)) >= TELLING_DIGITS)
        starts = range(len(words) - TELLING_WORDS + 1)
        found.update(" ".join(words[start : start + TELLING_WORDS]) for start in starts)
    return found
