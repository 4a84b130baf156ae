"""What a person may answer at each gate."""

from typing import Any, Literal

from jsonschema import Draft202012Validator
from pydantic import BaseModel, ValidationError

from agents.asking.plan import Plan
from agents.errors import FootnoteError
from agents.validation import explain

Gate = Literal["clarify", "plan", "tools", "draft", "steps"]
# No request chooses a disclosure: it opens when a revision would show something private.
AnyGate = Literal[Gate, "disclosure"]
Action = Literal["approve", "edit", "revise", "reject", "respond"]

ACTIONS: dict[str, tuple[Action, ...]] = {
    "clarify": ("respond", "reject"),
    "plan": ("approve", "edit", "revise", "reject"),
    "tools": ("approve", "edit", "respond", "reject"),
    "draft": ("approve", "edit", "revise", "reject"),
    "steps": ("approve", "reject"),
    "disclosure": ("approve", "reject"),
}
# Some 25,000 words with their markers. FOOTNOTE_MAX_WORDS is 10,000 unless it is raised.
LONGEST_DRAFT = 200_000
NO_MODEL = "Changes cannot be requested without a model. Edit the text directly, or set a model."
AUTHORS_WORDS = (
    "An audit never changes its author's words. Verify a claim, or mend the document and "
    "audit it again."
)


class InvalidDecision(FootnoteError):
    """The decision does not fit its gate, which stays open."""


class Decision(BaseModel):
    """`subject` is the tool or role that the gate was about, and `by` who decided.

    `question` is what a clarify gate asked.
    """

    action: Action | Literal["superseded"]
    comment: str = ""
    value: Any = None
    gate: str = ""
    subject: str = ""
    by: str = ""
    key: str = ""
    question: str = ""

    @property
    def lasts(self) -> bool:
        """Whether it approves all further gates on the same subject."""
        return self.action == "approve" and self.value == {"always": True}


def validate(
    gate: str,
    payload: dict[str, Any],
    action: str,
    comment: str,
    value: Any,
    attached: dict[str, Any] | None = None,
) -> Any:
    """Return the value in the form that the run expects, or say what is wrong with it.

    `attached` is what else a request for changes carries, and may be all that it asks.
    """
    if action not in ACTIONS[gate]:
        raise InvalidDecision(f"The {gate} gate takes one of: {', '.join(ACTIONS[gate])}.")
    match gate, action:
        case (("tools" | "steps"), "approve") if value is not None:
            if value not in ({"always": True}, {"always": False}):
                raise InvalidDecision('To approve for the rest of the run, send {"always": true}.')
            if value["always"] and payload.get("once"):
                raise InvalidDecision("This tool may change things, so each call needs approval.")
            return {"always": bool(value["always"])}
        case _, "respond":
            return _answer(value if value is not None else comment, payload.get("choices") or [])
        case "plan", "edit":
            return _plan(value, Plan.model_validate(payload["plan"]))
        case "tools", "edit":
            return _arguments(value, payload["schema"])
        case "draft", "edit" if payload.get("is_audit"):
            raise InvalidDecision(AUTHORS_WORDS)
        case "draft", "edit":
            return _manuscript(value)
        case _, "revise":
            return _changes(comment, value, payload.get("sections", []), attached or {})
    if value is not None:
        raise InvalidDecision(f"To {action}, send no value. Use edit to change something.")
    return None


def _answer(value: Any, choices: list[str]) -> str:
    if not isinstance(value, str) or not value.strip():
        raise InvalidDecision("Write the answer as text.")
    if not choices:
        return value.strip()
    for choice in choices:
        if choice.casefold() == value.strip().casefold():
            return choice
    raise InvalidDecision(f"Answer with one of: {', '.join(choices)}.")


def _plan(value: Any, shown: Plan) -> dict[str, Any]:
    if not isinstance(value, dict) or not value.keys() & {"title", "sections", "approach"}:
        raise InvalidDecision("Send the plan's new title and sections, or an approach's index.")
    try:
        if "approach" in value:
            index = value["approach"]
            if type(index) is not int or not 0 <= index < len(shown.approaches):
                raise InvalidDecision("That is not the index of one of this plan's approaches.")
            return Plan.choosing(
                shown.approaches, index, "A reviewer chose this approach."
            ).model_dump()
        changed = {name: value[name] for name in ("title", "sections") if name in value}
        if isinstance(changed.get("sections"), list):
            changed["sections"] = [_section(sent, shown) for sent in changed["sections"]]
        return Plan.model_validate(shown.model_dump() | changed).model_dump()
    except ValidationError as error:
        first = error.errors()[0]
        place = " ".join(str(part + 1 if isinstance(part, int) else part) for part in first["loc"])
        place = place.replace("sections ", "section ").replace("queries ", "query ")
        raise InvalidDecision(f"The plan's {place} is not valid. {explain(first)}") from None


def _section(sent: Any, shown: Plan) -> Any:
    """A heading alone is a section. One that stays, even renamed, keeps what was not sent."""
    sent = {"heading": sent} if isinstance(sent, str) else sent
    if not isinstance(sent, dict):
        return sent
    heading = str(sent.get("heading")).strip().casefold()
    same = [section for section in shown.sections if section.heading.casefold() == heading]
    same += [s for s in shown.sections if s.queries and s.queries == sent.get("queries")]
    return same[0].model_dump() | sent if same else sent


def _arguments(value: Any, schema: dict[str, Any]) -> Any:
    for error in Draft202012Validator(schema | {"additionalProperties": False}).iter_errors(value):
        raise InvalidDecision(f"The arguments do not fit the tool: {error.message}.")
    return value


def _manuscript(value: Any) -> str:
    from agents.paper.manuscript import manuscript_words

    if isinstance(value, str) and len(value) > LONGEST_DRAFT:
        raise InvalidDecision(
            f"A draft has at most {LONGEST_DRAFT:,} characters, and this text has "
            f"{len(value):,}. Shorten it and send it again."
        )
    if not isinstance(value, str) or not manuscript_words(value):
        raise InvalidDecision("Send the whole edited text as Markdown, with some body text in it.")
    return value.replace("\r\n", "\n")


def _changes(
    comment: str, value: Any, headings: list[str], attached: dict[str, Any]
) -> dict[str, Any]:
    sections = value.get("sections") if isinstance(value, dict) else {} if value is None else None
    if not isinstance(sections, dict) or not all(isinstance(v, str) for v in sections.values()):
        raise InvalidDecision('Name single sections as {"sections": {"Heading": "comment"}}.')
    if unknown := [heading for heading in sections if heading not in headings]:
        known = "; ".join(headings) or "none"
        raise InvalidDecision(f"There is no section {unknown[0]!r}. The sections are: {known}.")
    asked = {heading: note.strip() for heading, note in sections.items() if note.strip()}
    if not (asked or attached or comment.strip()):
        raise InvalidDecision("Say in a comment what should change.")
    return {"sections": asked} | attached
