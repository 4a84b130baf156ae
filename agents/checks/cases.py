"""Checking claims that come with their own evidence, outside any report."""

import json
from collections.abc import Iterable

from agents.checks.statements import Claim, Exhibit, Statement
from agents.errors import FootnoteError
from agents.text.language import detect_language

_SHAPE = 'Each line must look like {"claim": "…", "evidence": "…"}.'


def read_claims(lines: Iterable[str]) -> list[Claim]:
    """Read JSON Lines of `{claim, evidence}`, where the evidence is a text or a list of texts."""
    claims = []
    numbers: dict[str, int] = {}
    for number, line in enumerate(lines, 1):
        try:
            claims += [_claim(json.loads(line), numbers)] if line.strip() else []
        except (json.JSONDecodeError, RecursionError):
            raise FootnoteError(f"Line {number} is not valid JSON. {_SHAPE}") from None
        except ValueError as error:
            raise FootnoteError(f"Line {number} {error}. {_SHAPE}") from None
    return claims


def _claim(record: object, numbers: dict[str, int]) -> Claim:
    """`numbers` gives each text one number, so that claims which share it have it shown once."""
    if not isinstance(record, dict):
        raise ValueError("is not a JSON object")
    claim, evidence = record.get("claim"), record.get("evidence")
    if not isinstance(claim, str) or not claim.strip():
        raise ValueError('has no text under "claim"')
    texts = evidence if isinstance(evidence, list) else [evidence]
    if not all(isinstance(text, str) for text in texts):
        raise ValueError('has no text under "evidence"')
    passages = tuple(
        Exhibit(number=numbers.setdefault(text, len(numbers) + 1), origin=0, text=_valid(text))
        for text in texts
        if text and text.strip()
    )
    return Claim(Statement(_valid(claim.strip())), passages, detect_language(claim))


def _valid(text: str) -> str:
    """JSON can spell half of a surrogate pair, which nothing else accepts."""
    return text.encode(errors="replace").decode()
