"""Putting claims to a model in batches that fit its window, with each passage shown once."""

import asyncio
import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, Generic, TypeVar

from pydantic import BaseModel, create_model

from agents.checks.argument import Argument
from agents.checks.figures import lacks_scale, numbers_of
from agents.checks.statements import Claim, Exhibit, pieces_in
from agents.errors import FootnoteError
from agents.llm.model import Model
from agents.llm.tokens import estimate_tokens
from agents.text.language import LANGUAGES
from agents.text.number_words import scale_name

Answer = TypeVar("Answer", bound=BaseModel)

# Output is the slow part, so batches run side by side; and a small model loses its place in a list.
_MOST_CLAIMS, _MOST_FOR_SMALL_MODEL, _SMALL_WINDOW = 10, 3, 8000
_ANSWER_TOKENS, _FIGURE_TOKENS = 140, 50
_REQUEST_TOKENS, _REPORT_TOKENS, _PASSAGE_TOKENS = 1000, 4000, 20_000


@dataclass(frozen=True)
class Answered(Generic[Answer]):
    """A model's answer on one claim, and the passages that it had before it."""

    answer: Answer
    shown: tuple[Exhibit, ...]


@dataclass(frozen=True)
class Questionnaire(Generic[Answer]):
    """One question about many claims.

    `answer` gives the form in which to answer on a claim, and `notes` the lines under it.
    """

    model: Model
    agent: str
    instructions: str
    answer: Callable[[Claim], type[Answer]]
    argument: Argument
    notes: Callable[[Claim], Sequence[str]] = lambda claim: claim.remarks

    async def ask(self, claims: Sequence[Claim]) -> list[Answered[Answer] | FootnoteError]:
        replies = await asyncio.gather(*map(self._ask, self._batches(claims)))
        return [reply for batch in replies for reply in batch]

    async def _ask(self, batch: list[Claim]) -> Sequence[Answered[Answer] | FootnoteError]:
        window = self.model.room(0)
        task, shown = self._task(batch)
        try:
            reply = await self.model.structured(
                _schema(*map(self.answer, batch)),
                self.instructions,
                task,
                agent=self.agent,
                max_tokens=_reply_tokens(batch),
            )
        except FootnoteError as error:
            return [error] * len(batch)
        if self.model.room(0) < window and estimate_tokens(task) > self._room(batch):
            # The window proved smaller than was thought, so part of the prompt was cut out.
            return await self.ask(batch)
        return [Answered(answer, shown) for _, answer in reply]

    def _room(self, batch: Sequence[Claim]) -> int:
        room = self.model.room(_reply_tokens(batch)) - estimate_tokens(self.instructions)
        return max(room - 60, 300)

    def _batches(self, claims: Sequence[Claim]) -> list[list[Claim]]:
        is_small = self.model.parallel == 1 or self.model.room(0) < _SMALL_WINDOW
        most = _MOST_FOR_SMALL_MODEL if is_small else _MOST_CLAIMS
        size = math.ceil(len(claims) / math.ceil(len(claims) / most)) if claims else 0
        batches: list[list[Claim]] = []
        for claim in claims:
            if batches and len(batches[-1]) < size and self._fits([*batches[-1], claim], most):
                batches[-1].append(claim)
            else:
                batches.append([claim])
        return batches

    def _fits(self, batch: list[Claim], most: int) -> bool:
        passages = {passage.number: passage for claim in batch for passage in claim.shown}
        size = sum(estimate_tokens(_passage(passage)) for passage in passages.values())
        room = self._room(batch) * (0.65 if self.argument.lines else 1)
        room -= sum(estimate_tokens(claim.text) + 50 for claim in batch)
        is_brief = _reply_tokens(batch) <= 2 * most * _ANSWER_TOKENS
        return is_brief and size <= min(room, _PASSAGE_TOKENS)

    def _task(self, batch: list[Claim]) -> tuple[str, tuple[Exhibit, ...]]:
        """What is the same for all batches comes first, so that a server can cache it."""
        room, argument = self._room(batch), self.argument
        parts = []
        if argument.request:
            request = _clip(argument.request, min(_REQUEST_TOKENS, room // 10))
            parts.append(f"The request (R): {request}")
        if argument.lines:
            report = argument.show([c.place for c in batch], min(_REPORT_TOKENS, room // 4))
            language = LANGUAGES.get(argument.language, argument.language)
            parts.append(f"The report, in {language}:\n{report}")
        cases = [self._case(number, claim) for number, claim in enumerate(batch, 1)]
        room -= estimate_tokens("".join(parts + cases))
        shown: dict[int, Exhibit] = {}
        texts = ["The passages:"]
        for claim, passage in _by_need(batch):
            text = _passage(passage)
            if estimate_tokens(text) > room and passage in claim.passages[:2]:
                text = _passage(passage, claim, room // min(2, len(claim.passages)))
            if passage.number not in shown and (estimate_tokens(text) <= room or not shown):
                room -= estimate_tokens(text)
                shown[passage.number] = passage
                texts.append(text)
        return "\n\n".join([*parts, *texts, "The claims:", *cases]), tuple(shown.values())

    def _case(self, number: int, claim: Claim) -> str:
        cells = (f"({n}) {head}: {cell}" for n, (head, cell) in enumerate(claim.cells, 1))
        text = " ".join((" | ".join(cells) or claim.text).split())
        lines = [f"claim_{number}{f' (S{claim.place})' * bool(claim.place)}: {text}"]
        if claim.shown:
            lines.append(f"Passages: {' '.join(f'P{p.number}' for p in claim.shown)}")
        return "\n".join([*lines, *(" ".join(note.split()) for note in self.notes(claim))])


def _by_need(batch: list[Claim]) -> Iterable[tuple[Claim, Exhibit]]:
    cited = [(claim, passage) for claim in batch for passage in claim.passages]
    return cited + [(claim, passage) for claim in batch for passage in claim.further]


def _passage(passage: Exhibit, claim: Claim | None = None, tokens: int = 0) -> str:
    """The whole passage, or with a claim, as much as fits of what is nearest to that."""
    head = " ".join(f"Passage P{passage.number}: {passage.name}".split())
    for scale in passage.usual_scales if lacks_scale(passage) else ():
        head += f" (elsewhere this source counts in {scale_name(scale, 'en')}s)"
    pieces = list(enumerate(pieces_in(passage.text), 1))
    if claim:
        ranked = sorted(pieces, key=lambda pair: -len(claim.statement.shared_with(pair[1].text)))
        tokens, pieces = tokens - estimate_tokens(head), []
        for number, piece in ranked:
            if not pieces or estimate_tokens(piece.text) + 3 <= tokens:
                pieces.append((number, replace(piece, text=_clip(piece.text, max(tokens, 60)))))
                tokens -= estimate_tokens(piece.text) + 3
        pieces.sort(key=lambda pair: pair[0])
    return "\n".join([head, *(f"<{n}> {' '.join(piece.text.split())}" for n, piece in pieces)])


def _clip(text: str, tokens: int) -> str:
    size = estimate_tokens(text)
    return text if size <= tokens else f"{text[: len(text) * tokens // size]}…"


def _reply_tokens(batch: Sequence[Claim]) -> int:
    figures = sum(number.is_amount for claim in batch for _, number in numbers_of(claim))
    return 100 + _ANSWER_TOKENS * len(batch) + _FIGURE_TOKENS * figures


@lru_cache(maxsize=64)
def _schema(*answers: type[BaseModel]) -> type[BaseModel]:
    """A field for each claim, so that a reply can neither skip one nor misnumber it."""
    fields: dict[str, Any] = {f"claim_{n}": (form, ...) for n, form in enumerate(answers, 1)}
    return create_model(f"{answers[0].__name__}s", **fields)
