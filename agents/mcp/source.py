"""A server's tool as one of the sources that a request can name."""

import json
import re
from typing import Any, ClassVar

from agents.evidence.records import Hit, Query
from agents.journal.steps import fingerprint
from agents.kit.contracts import API_VERSION, Source
from agents.kit.registry import Entry
from agents.mcp.results import hits_in
from agents.mcp.session import Session
from agents.mcp.specs import PREFIX, ToolSpec

LONGEST_FUNCTION_NAME, LONGEST_DESCRIPTION = 64, 1000


class ServerTool(Source):
    """Agents call it with arguments of their own. One that `searches` also takes every query."""

    api_version = API_VERSION
    category = "mcp"
    concurrency = 4
    session: ClassVar[Session]
    spec: ClassVar[ToolSpec]
    searches: ClassVar[bool]

    @classmethod
    def entry(cls, session: Session, spec: ToolSpec, *, searches: bool) -> Entry:
        server = session.server.name
        name = f"{PREFIX}{server}.{spec.name}"
        attributes = {
            "__doc__": spec.description,
            "name": name,
            "title": f"{server}: {spec.name}",
            "session": session,
            "spec": spec,
            "searches": searches and bool(spec.query_argument),
        }
        return Entry(name, f"MCP server {server}", "", type(cls.__name__, (cls,), attributes))

    @property
    def function(self) -> dict[str, Any]:
        """What a model is offered. Its name holds only what every model server accepts."""
        server, spec = self.session.server.name, self.spec
        name = f"mcp_{server}__{spec.name}"
        if len(name) > LONGEST_FUNCTION_NAME or re.search(r"[^\w-]", name, re.A):
            plain = re.sub(r"[^\w-]", "_", name, flags=re.A)
            name = f"{plain[: LONGEST_FUNCTION_NAME - 7]}_{fingerprint(name)[:6]}"
        caution = "" if spec.read_only else " It may change things: call it only if you must."
        about = f"From {server}: {spec.description[:LONGEST_DESCRIPTION]}{caution}"
        return {"name": name, "description": about, "parameters": spec.schema}

    async def search(self, query: Query) -> list[Hit]:
        result = await self.session.call(self.spec, {self.spec.query_argument: query.text})
        return hits_in(result, self.session.server.name, self.spec.name)

    async def call(self, arguments: dict[str, Any]) -> list[Hit]:
        asked = ", ".join(
            f"{name}: {value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)}"
            for name, value in arguments.items()
        )
        result = await self.session.call(self.spec, arguments)
        return hits_in(result, self.session.server.name, self.spec.name, asked)


def takes_queries(source: Source) -> bool:
    """An MCP tool that is no search is only called by agents."""
    return not isinstance(source, ServerTool) or source.searches
