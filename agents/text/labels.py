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
    "edition": "Edition {number}",
    "withdrawn": "This report was withdrawn on {date}: {reason}",
    "source_down": "{source} could not be read again, so it is cited as it was on {date}.",
    "draft": "Draft, not approved",
    "clean_copy": "Clean copy: the checksum is that of the signed original.",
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
    "filtered": "The model's content filter refused some material, which this report leaves out.",
    "cut_off": "The model's reply reached its length limit, so a part of this report ends early.",
    "budget_reached": "Research stopped early to stay within the budget.",
    "step_limit": "Research stopped at its step limit; this report uses what was found by then.",
    "no_code": "The agent's code gave no result, so all figures come from a standard profile.",
    "rows_left_out": "Summary rows of {table} were left out of totals and rankings: {rows}",
    "data_description": "The data",
    "data_patterns": "Patterns",
    "data_conclusions": "Conclusions",
    "not_in_source": "not in the cited source",
    "partly_not_in_source": "only partly in the cited source",
    "unreadable_link": "dead or unreadable link",
    "no_source": "no source found",
    "partly_no_source": "source found for only a part",
    "audit_findings": "What the audit found",
    "audit_links": "Links in the document",
    "audit_unread": "{source} could not be read.",
    "audit_unfollowed": "Links were not followed in this audit.",
    "audit_no_file": "{source} is not among the chosen files.",
    "audit_no_entry": "{source} is not in the notes or the reference list.",
    "audit_no_address": "The reference “{source}” has no address to follow.",
    "audit_elsewhere": "A source that is not cited for this does say it.",
    "audit_unsearched": "The chosen sources were not searched for this.",
    "audit_no_sources": (
        "No sources were chosen, so claims that cite nothing were held only against what "
        "the document cites elsewhere."
    ),
    "audit_copy": "A copy of this document was among the sources, and was not used as evidence.",
    "check_verbatim": "Word for word in the passage.",
    "check_no_passage": "No passage was found for this.",
    "check_no_judge": (
        "No model was set, so only what stands word for word in a passage could be confirmed."
    ),
    "check_weak": (
        "The checking model proved unreliable, "
        "so only facts close to their source's words were confirmed."
    ),
    "check_interrupted": "The checking model failed before it reached this.",
    "check_no_basis": "The checking model named nothing that shows this.",
    "check_not_said": "The passage does not say all of this.",
    "check_opposite": "The passage says the opposite.",
    "check_roles": "The passage has these words in other roles.",
    "check_condition": "The passage differs by a negation or a condition.",
    "check_missing": "The source does not give {what}.",
    "check_differs": "The source gives “{right}”, not “{wrong}”.",
    "check_arithmetic": "The arithmetic gives {sum}, not {wrong}.",
    "check_premise": "This rests on a claim that is not confirmed: “{claim}”",
    "check_no_premise": "This rests on no claim that has a source.",
    "check_searched": "The sources were searched for “{words}”, and nothing found states it.",
    "check_second_opinion": "A second opinion differs.",
}


def labels_for(language: str) -> dict[str, str] | None:
    """The labels in a language, or None if Footnote ships no translation for it."""
    if language == "en":
        return dict(ENGLISH)
    file = files("agents.text") / "translations" / f"{language}.json"
    if language not in LANGUAGES or not file.is_file():
        return None
    return ENGLISH | json.loads(file.read_text(encoding="utf-8"))
