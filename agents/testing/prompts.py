"""A request as a scripted model sees it."""

import re
from dataclasses import dataclass
from typing import Any

EXCERPT = re.compile(r"^(\[P\d+\]) \(.*?\) (.+(?:\n.+)*)", re.M)


@dataclass(frozen=True)
class Prompt:
    body: dict[str, Any]
    authorization: str = ""

    @property
    def text(self) -> str:
        """Every message, the instructions included."""
        return "\n\n".join(message.get("content") or "" for message in self.body["messages"])

    @property
    def tools(self) -> dict[str, dict[str, Any]]:
        """The schema of each offered tool's arguments, by its name."""
        functions = (tool["function"] for tool in self.body.get("tools", []))
        return {function["name"]: function["parameters"] for function in functions}

    @property
    def schema(self) -> dict[str, Any] | None:
        form = self.body.get("response_format")
        return form["json_schema"]["schema"] if form else None

    @property
    def called(self) -> list[str]:
        """The tools that the agent has called so far."""
        calls = (call for m in self.body["messages"] for call in m.get("tool_calls", []))
        return [c["function"]["name"] for c in calls] + re.findall(
            r"^Action: (\w+)", self.text, re.M
        )

    @property
    def passages(self) -> list[tuple[str, str]]:
        """The marker and the text of each passage shown, the best first."""
        return EXCERPT.findall(self.text)[::-1]
