"""Asking a model to rule on claims, and finding out how far its word can be taken."""

import asyncio
from collections.abc import Sequence
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, ValidationInfo, field_validator

from agents.checks import prompts
from agents.checks.argument import Argument
from agents.checks.batches import Answered, Inquiry
from agents.checks.findings import say
from agents.checks.rules import doubts_about
from agents.checks.statements import Claim, Exhibit, Statement
from agents.errors import BadReply, FootnoteError
from agents.llm.model import Model
from agents.text.labels import ENGLISH

_MOST_HINTS = 4
Said = Literal["supported", "partial", "unsupported", "contradicted"]


def _require_basis(schema: dict[str, Any]) -> None:
    # A model that is held to the schema leaves out whatever it may.
    schema["required"] = ["basis", "verdict"]
    for field in schema["properties"].values():
        field.pop("default", None)


class _Judged(BaseModel):
    model_config = ConfigDict(json_schema_extra=_require_basis)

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
            inquiry = Inquiry(self.model, "judge", prompts.JUDGE_REPORT, Ruling, argument, _notes)
            return await inquiry.ask(claims)
        alone = Inquiry(self.model, "judge", prompts.JUDGE_ALONE, LoneRuling, Argument(), _notes)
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
            inquiry = Inquiry(self.model, "judge", prompts.JUDGE_ALONE, LoneRuling, Argument())
            mistakes = 0
            for reply, (*_, is_true) in zip(
                await inquiry.ask(claims), prompts.CONTROLS, strict=True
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
