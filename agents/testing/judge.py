"""The scripted model as the judge of the claim check."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from agents.checks.prompts import CONTROLS
from agents.testing.prompts import Prompt
from agents.text.words import terms

Json = dict[str, Any]
_CASE = re.compile(r"^(claim_\d+)(?: \(S\d+\))?: (.*)((?:\n.+)*)", re.M)
_PASSAGE = re.compile(r"^Passage (P\d+):.*((?:\n<\d+> .*)*)", re.M)
_ANSWERS = {text: is_true for text, _, is_true in CONTROLS}


@dataclass(frozen=True)
class Hearing:
    """One claim as the judge is shown it.

    `sentences` are those of its passages, by ids such as "P4.2", and `statements` the rest of the
    report, by ids such as "S7". `notes` holds the hints and remarks under the claim.
    """

    claim: str
    sentences: dict[str, str]
    statements: dict[str, str]
    notes: str

    def find(self, *words: str) -> str:
        """A basis: for each of the words, the first sentence or statement that has them."""
        texts = self.sentences | self.statements
        found = (next((at for at, text in texts.items() if w in text), "") for w in words)
        return " ".join(filter(None, found))


def is_check(prompt: Prompt) -> bool:
    """Whether the prompt asks for rulings on claims, or for their repair."""
    return "claim_1" in (prompt.schema or {}).get("properties", {})


def by_words(hearing: Hearing) -> Json:
    """Support a claim if one sentence of its passages has all its words."""
    for at, sentence in hearing.sentences.items():
        if set(terms(hearing.claim)) <= set(terms(sentence)):
            return {"basis": at, "verdict": "supported"}
    return {"basis": "", "verdict": "unsupported"}


def rulings(prompt: Prompt, rule: Callable[[Hearing], Json] = by_words) -> Json:
    """Rule on each claim, and get the control claims right as a capable judge does.

    Asked for repairs, it offers none.
    """
    fields = (prompt.schema or {})["properties"]["claim_1"]["properties"]
    if "verdict" not in fields:
        return {name: {"sentence": ""} for name in hearings(prompt)}
    return {
        name: {"verdict": "supported" if _ANSWERS[hearing.claim] else "unsupported"}
        if hearing.claim in _ANSWERS
        else rule(hearing)
        for name, hearing in hearings(prompt).items()
    }


def hearings(prompt: Prompt) -> dict[str, Hearing]:
    passages = dict(_PASSAGE.findall(prompt.text))
    report = dict(re.findall(r"^(S\d+): (.*)", prompt.text, re.M))
    return {
        name: Hearing(
            claim,
            {
                f"{passage}.{number}": text
                for passage in re.findall(r"P\d+", notes.strip().partition("\n")[0])
                for number, text in re.findall(r"<(\d+)> (.*)", passages.get(passage, ""))
            },
            {at: text for at, text in report.items() if text != claim},
            notes,
        )
        for name, claim, notes in _CASE.findall(prompt.text)
    }
