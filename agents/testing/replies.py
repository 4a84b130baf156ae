"""What a script can answer, and what the model answers where no script applies."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from agents.research.ranking import in_turns
from agents.testing import judge
from agents.testing.prompts import Prompt
from agents.text.sentences import ends_sentence, split_sentences
from agents.text.words import count_words
from agents.writing.prompts import AUTHOR, FIXED_SECTIONS


@dataclass(frozen=True)
class Text:
    text: str
    finish_reason: str = "stop"


@dataclass(frozen=True)
class ToolCall:
    """`arguments` may be a string, to send JSON that is broken."""

    name: str
    arguments: dict[str, Any] | str = field(default_factory=dict)


@dataclass(frozen=True)
class Failure:
    status: int
    message: str = "The scripted model fails here."
    headers: dict[str, str] = field(default_factory=dict)


HEADINGS = ("Background", "Progress", "Costs", "Risks", "Markets", "Rules", "Methods", "Outlook")
NOTES = 4
TITLE, NOTHING = "Scripted report", "The passages say nothing on this."


def obedient(prompt: Prompt) -> Any:
    """Search once, take notes and the first move offered, and write only what the passages say."""
    if judge.is_check(prompt):
        return judge.rulings(prompt)
    if prompt.tools:
        name = _next_tool(list(prompt.tools), prompt)
        if name in prompt.called and prompt.body.get("tool_choice") != "required":
            return "That is enough."
        return ToolCall(name, _fill(prompt.tools[name], prompt))
    if prompt.schema:
        return _fill(prompt.schema, prompt)
    if prompt.text.startswith(AUTHOR):
        return whole_report(prompt)
    return " ".join(_prose(prompt)) or NOTHING


def whole_report(prompt: Prompt, title: str = TITLE, headings: Sequence[str] = ()) -> str:
    """An author's reply, under the headings that are fixed, or else under these."""
    fixed = re.findall(r"^- ([^:\n]+)", prompt.text.partition(FIXED_SECTIONS)[2], re.M)
    headings = fixed or headings or HEADINGS[:2]
    sentences, count = _prose(prompt), len(headings)
    bodies = (" ".join(sentences[at::count]) or NOTHING for at in range(count))
    sections = (f"## {heading}\n\n{body}" for heading, body in zip(headings, bodies, strict=True))
    return "\n\n".join([f"# {title}", *sentences[:1], *sections])


def _prose(prompt: Prompt) -> list[str]:
    asked = re.findall(r"(\d+) words", prompt.text)
    words, chosen = int(asked[-1]) if asked else 100, []
    for sentence in _cited(prompt):
        if words > 0:
            chosen.append(sentence)
            words -= count_words(sentence) - 1
    return chosen


def _next_tool(names: list[str], prompt: Prompt) -> str:
    has_results = prompt.passages or "search" in prompt.called
    if "search" in names and not has_results and "Notes" not in prompt.text:
        return "search"
    last = (name for name in names if re.match("take_notes|write|transfer", name))
    return next(last, "search" if "search" in names else names[0])


def _cited(prompt: Prompt) -> list[str]:
    """Whole sentences of the passages with their markers, or those that the prompt cites."""
    by_passage = [
        [f"{s} {marker}" for s in split_sentences(text) if ends_sentence(s) and count_words(s) > 3]
        for marker, text in prompt.passages
    ]
    written = re.findall(r"(?:^|\] )([^\[\n]+? (?:\[P\d+\])+)", prompt.text, re.M)
    return in_turns(by_passage) or written


def _notes(prompt: Prompt) -> list[dict[str, Any]]:
    """The first sentence of each of the first passages."""
    return [
        {"item": 1, "text": split_sentences(text)[0], "passages": [int(marker[2:-1])]}
        for marker, text in prompt.passages[::-1][:NOTES]
    ]


def _fill(schema: dict[str, Any], prompt: Prompt, name: str = "", place: int = 0) -> Any:
    if options := schema.get("anyOf"):
        actions = {
            o["properties"]["action"]["enum"][0]: o
            for o in options
            if "action" in o.get("properties", {})
        }
        if actions and "finish" in actions and "search" in prompt.called:
            return {"action": "finish"}
        return _fill(
            actions[_next_tool(list(actions), prompt)] if actions else options[0],
            prompt,
            name,
            place,
        )
    if values := schema.get("enum") or ([schema["const"]] if "const" in schema else None):
        return "FINISH" if "FINISH" in values else values[0]
    match schema.get("type"):
        case "object":
            return {k: _fill(v, prompt, k, place) for k, v in schema.get("properties", {}).items()}
        case "array" if name == "notes":
            return _notes(prompt)
        case "array" if name == "checklist":
            items = re.search(r"^Checklist:\n((?:\d+\. .*\n?)*)", prompt.text, re.M)
            numbers = re.findall(r"^\d+", items[1] if items else "", re.M)
            return [{"item": int(number), "status": "answered"} for number in numbers]
        case "array":
            length = max(schema.get("minItems", 0), 2 if name == "summary" else 0)
            return [_fill(schema["items"], prompt, name, index) for index in range(length)]
        case "boolean":
            return False
        case "integer" | "number":
            return schema.get("minimum", 0)
    return _string(name, place, prompt)[: schema.get("maxLength")]


def _string(name: str, place: int, prompt: Prompt) -> str:
    request = re.search(r"^(?:Request|Follow-up): (.*)", prompt.text, re.M)
    topic = " ".join((request[1] if request else "the subject").split()[:8])
    heading = HEADINGS[place] if place < len(HEADINGS) else f"Further point {place}"
    if name in ("summary", "bullets"):
        return (_cited(prompt)[place:] or [f"The passages make no point {place + 1}."])[0]
    if name == "urls":
        return (re.findall(r"^https?://\S+", prompt.text, re.M) or ["none"])[0]
    texts = {
        "heading": heading,
        "outline": heading,
        "query": f"{heading} {topic}",
        "title": TITLE,
    }
    return "" if name in ("gap", "sentence", "covers", "answer") else texts.get(name, topic)
