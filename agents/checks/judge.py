"""Asking a model to rule on claims, and finding out how far its word can be taken."""

import asyncio
from collections.abc import Sequence
from functools import cache
from typing import Any, ClassVar, Literal, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationInfo, field_validator

from agents.checks import prompts
from agents.checks.argument import Argument
from agents.checks.batches import Answered, Questionnaire
from agents.checks.figures import numbers_of
from agents.checks.findings import say
from agents.checks.rules import doubts_about
from agents.checks.statements import Claim, Exhibit, Statement
from agents.errors import BadReply, FootnoteError
from agents.llm.model import Model
from agents.text.labels import ENGLISH

_MOST_HINTS = 4
Said = Literal["supported", "partial", "unsupported", "contradicted"]


def _show_fields(schema: dict[str, Any], form: type["_Judged"]) -> None:
    # A model that is held to the schema leaves out whatever it may.
    schema["required"] = ["basis", "verdict"]
    for name in form.unasked:
        schema["properties"].pop(name, None)
    for field in schema["properties"].values():
        field.pop("default", None)


class _Judged(BaseModel):
    model_config = ConfigDict(json_schema_extra=_show_fields)
    unasked: ClassVar[frozenset[str]] = frozenset()

    @field_validator("*", mode="before")
    @classmethod
    def _loosely(cls, value: Any, info: ValidationInfo) -> Any:
        """Servers that enforce no schema let a model give null, or a list for a string."""
        field = cls.model_fields[info.field_name or ""]
        if value is None or value == "":
            return "" if field.is_required() else field.default
        if isinstance(field.default, list):
            return value if isinstance(value, list) else [value]
        if info.field_name == "kind" and value == "calculation":
            return "fact"
        return " ".join(map(str, value)) if isinstance(value, list) else str(value)


class LoneRuling(_Judged):
    basis: str = ""
    working: list[str] = []
    why: str = ""
    verdict: Said


class Ruling(_Judged):
    kind: Literal["fact", "assessment", "absence", "remark"] = "fact"
    basis: str = ""
    working: list[str] = []
    own: str = ""
    search: str = ""
    against: str = ""
    cells: str = ""
    why: str = ""
    verdict: Said


Form = TypeVar("Form", bound=_Judged)


def _form(claim: Claim) -> type[Ruling]:
    return _without(Ruling, _needless(claim))


def _lone_form(claim: Claim) -> type[LoneRuling]:
    return _without(LoneRuling, _needless(claim))


def _needless(claim: Claim) -> frozenset[str]:
    """The fields that cannot apply. Each costs prompt, and some models fill whatever is there."""
    has_figures = bool(numbers_of(claim) or claim.remarks)
    applies = {
        "working": has_figures,
        "own": has_figures,
        "cells": bool(claim.cells),
        "against": len({passage.origin for passage in claim.shown}) > 1,
    }
    return frozenset(name for name, does in applies.items() if not does)


@cache
def _without(form: type[Form], fields: frozenset[str]) -> type[Form]:
    return type(form.__name__, (form,), {"unasked": fields, "__module__": __name__})


class Judge:
    """`is_weak` is None until the judge has been tried on claims with known answers."""

    def __init__(self, model: Model) -> None:
        self.model = model
        self.is_weak: bool | None = None
        self._trial = asyncio.Lock()

    async def rule(
        self, claims: Sequence[Claim], argument: Argument
    ) -> list[Answered[Ruling] | FootnoteError]:
        # Where calls queue anyway, the trial goes first: a weak judge is then asked less.
        if self.model.parallel == 1 and (failure := await self._try()):
            return [failure] * len(claims)
        failure, rulings = await asyncio.gather(self._try(), self._rule(claims, argument))
        return [failure] * len(claims) if failure else rulings

    async def _rule(
        self, claims: Sequence[Claim], argument: Argument
    ) -> list[Answered[Ruling] | FootnoteError]:
        if argument.lines and not self.is_weak:
            questionnaire = Questionnaire(
                self.model, "judge", prompts.JUDGE_REPORT, _form, argument, _notes
            )
            return await questionnaire.ask(claims)
        alone = Questionnaire(
            self.model, "judge", prompts.JUDGE_ALONE, _lone_form, Argument(), _notes
        )
        return [
            Answered(Ruling(**vars(reply.answer)), claim.passages)
            if isinstance(reply, Answered)
            else reply
            for claim, reply in zip(claims, await alone.ask(claims), strict=True)
        ]

    async def _try(self) -> FootnoteError | None:
        async with self._trial:
            if self.is_weak is not None:
                return None
            texts = enumerate(prompts.CONTROL_PASSAGES, 1)
            passages = [Exhibit(number=number, origin=number, text=text) for number, text in texts]
            claims = [Claim(Statement(t), (passages[at],), "en") for t, at, _ in prompts.CONTROLS]
            questionnaire = Questionnaire(
                self.model, "judge", prompts.JUDGE_ALONE, _lone_form, Argument()
            )
            mistakes = 0
            for reply, (*_, is_true) in zip(
                await questionnaire.ask(claims), prompts.CONTROLS, strict=True
            ):
                if isinstance(reply, Answered):
                    mistakes += (reply.answer.verdict == "supported") != is_true
                elif isinstance(reply, BadReply):
                    mistakes += 1
                else:
                    return reply
            self.is_weak = mistakes > 1
            return None


def _notes(claim: Claim) -> list[str]:
    doubts = doubts_about(claim.against(claim.shown)) if claim.shown else []
    missing = [doubt.values["what"] for doubt in doubts if doubt.reason == "missing"]
    hints = [doubt.said(ENGLISH) for doubt in doubts if doubt.reason != "missing"][:_MOST_HINTS]
    if missing:
        hints.append(say(ENGLISH, "missing", what=", ".join(dict.fromkeys(missing))))
    return [f"Hint: {' '.join(hints)}"] * bool(hints) + list(claim.remarks)
