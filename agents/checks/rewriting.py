"""Asking the writer to mend failed sentences, and refusing a repair that would do harm."""

from collections.abc import Callable, Mapping
from dataclasses import replace

from pydantic import BaseModel

from agents.checks import prompts
from agents.checks.argument import Argument
from agents.checks.batches import Answered, Questionnaire
from agents.checks.figures import numbers_of
from agents.checks.statements import Claim, Statement
from agents.llm.model import Model
from agents.paper.draft import Paragraph
from agents.paper.manuscript import parse_manuscript
from agents.text.language import detect_language
from agents.text.numbers import Number
from agents.text.sentences import ends_sentence
from agents.text.words import count_words, terms


class Rewrite(BaseModel):
    sentence: str


async def rewrite_claims(
    model: Model, claims: Mapping[int, Claim], argument: Argument, report: Callable[[str], None]
) -> dict[int, Statement]:
    """A new wording for each claim for which the writer gave one that can stand in."""
    questionnaire = Questionnaire(model, "repair", prompts.REWRITE, lambda _: Rewrite, argument)
    wordings: dict[int, Statement] = {}
    replies = await questionnaire.ask(list(claims.values()))
    for (place, claim), reply in zip(claims.items(), replies, strict=True):
        if not isinstance(reply, Answered):
            report(f"Some doubtful claims could not be rewritten. {reply}")
        elif new := _usable(reply.answer.sentence, claim):
            lines = argument.reworded(wordings).lines.values()
            others = (line.statement for line in lines if line.statement.text != claim.text)
            if not any(_repeats(new, other) for other in others):
                wordings[place] = new
    return wordings


def _repeats(one: Statement, other: Statement) -> bool:
    return one.tokens == other.tokens or (
        one.share_in(other.terms) >= 0.85 and other.share_in(one.terms) >= 0.7
    )


def _usable(markdown: str, claim: Claim) -> Statement | None:
    match parse_manuscript(markdown, claim.language, {})[1]:
        case [Paragraph(sentences=[sentence])]:
            new, old = Statement(sentence.text), claim.statement
        case _:
            return None
    same_point = old.share_in(new.terms) >= 0.4 and new.share_in(old.terms) >= 0.5
    same_subject = new.terms.issuperset([t for t in terms(old.text) if not t.isdigit()][:1])
    is_whole = ends_sentence(new.text) or not ends_sentence(old.text)
    fits = count_words(new.text) <= 1.5 * count_words(old.text) + 5
    in_language = detect_language(new.text) in (claim.language, detect_language(old.text))
    is_sound = same_point and same_subject and is_whole and fits and in_language
    return new if is_sound and new.tokens != old.tokens and _keeps_units(claim, new) else None


def _keeps_units(claim: Claim, wording: Statement) -> bool:
    """Whether no figure has lost its "million", its "%" or its currency."""
    old = [number for _, number in numbers_of(claim) if number.is_amount]
    new = [n for _, n in numbers_of(replace(claim, statement=wording)) if n.is_amount]

    def bare(numbers: list[Number]) -> tuple[int, ...]:
        return (
            sum(n.scale == 1 and n.unit not in ("%", "pp") for n in numbers),
            sum(not n.money for n in numbers),
        )

    return not old or all(a <= b for a, b in zip(bare(new), bare(old), strict=True))
