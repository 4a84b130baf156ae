"""The fixed words of a report."""

import json
from importlib.resources import files

from agents.text.language import LANGUAGES

ENGLISH = {
    "summary": "Executive summary",
    "findings": "Findings",
    "sources": "Sources",
    "notes": "Limits of this report",
    "disagreements": "Where sources disagree",
    "tally": "{supported} of {total} claims supported",
    "supported": "supported",
    "partial": "partly supported",
    "unsupported": "unsupported",
    "contradicted": "contradicted",
    "unchecked": "not checked",
    "by_person": "worded by a reviewer",
    "extractive": "Extractive brief: every passage is quoted word for word from its source.",
    "page": "p. {page}",
    "retrieved": "retrieved {date}",
    "patent": "Patent {number}",
    "revision": "Revision {number}",
    "sign_offs": "Sign-off",
    "approved": "Approved by {name} on {date}",
    "unsigned": "Unsigned: no person has approved this report.",
    "checksum": "SHA-256 of the report's text",
    "not_found": "No evidence was found on: {topic}",
    "not_written": "The model could not write the section on: {topic}",
    "unanswered": "Not answered: {item}",
    "partly_answered": "Answered only in part: {item}",
    "too_short": "The text has {words} words; {target} were asked for.",
    "source": "Source",
    "tally_fact": "{supported} of {total} facts supported",
    "tally_calculation": "{supported} of {total} calculations correct",
    "tally_assessment": "{supported} of {total} assessments well founded",
    "tally_verified": "{count} verified by a reviewer",
    "check_failed": "The claim check did not finish",
    "verified": "verified by {name}",
    "verifications": "Claims verified by reviewers",
    "source_failed": "{source} could not be searched, so this report rests on the other sources.",
    "budget_reached": "Research stopped early to stay within the budget.",
    "step_limit": "Research stopped at its step limit; this report uses what was found by then.",
    "no_code": "The agent's code gave no result, so all figures come from a standard profile.",
    "data_description": "The data",
    "data_patterns": "Patterns",
    "data_conclusions": "Conclusions",
}


def labels_for(language: str) -> dict[str, str] | None:
    """The labels in a language, or None if Footnote ships no translation for it."""
    if language == "en":
        return dict(ENGLISH)
    file = files("agents.text") / "translations" / f"{language}.json"
    if language not in LANGUAGES or not file.is_file():
        return None
    return ENGLISH | json.loads(file.read_text(encoding="utf-8"))
