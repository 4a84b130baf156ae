"""A company's wiki behind the official SDK's server. Run as a program, it speaks over stdio."""

import asyncio
import os
import socket
import threading
import time
from contextlib import contextmanager

import pytest
import uvicorn
from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations

TOKEN = "wiki-token-8c1f77"
PAGES = {
    "Heron fab": "The Heron fab made 41,300 semiconductor wafers in March. Its yield rose to 87 "
    "percent after the etch step was changed. Development of the next process is going to plan.",
    "Heron costs": "Semiconductor development at Heron cost 12.5 million euros last year. "
    "Most of that money went to masks and to test equipment.",
}
READ_ONLY = ToolAnnotations(read_only_hint=True)


class Wiki:
    def __init__(self):
        self.calls, self.delay = [], 0
        self.server = server = MCPServer("wiki", log_level="CRITICAL")

        @server.tool(annotations=READ_ONLY)
        async def search_pages(query: str, limit: int = 5) -> list[dict]:
            """Search the staff wiki."""
            await self._note("search_pages", query)
            return [
                {"title": title, "url": f"https://wiki.example.org/{number}", "text": text}
                for number, (title, text) in enumerate(PAGES.items())
            ]

        @server.tool(annotations=READ_ONLY)
        async def site_facts(site: str) -> str:
            """Facts on one production site."""
            await self._note("site_facts", site)
            if site == "nowhere":
                raise ToolError(f"No such site. You sent {TOKEN}.")
            if site == "process":
                return f"{os.getpid()} {' '.join(os.environ)}"
            return "\n\n".join(PAGES.values())

        @server.tool()
        async def open_ticket(subject: str) -> str:
            """Open a ticket."""
            await self._note("open_ticket", subject)
            return f"Ticket 77 on semiconductor development was opened, and is called {subject}."

    async def _note(self, *call):
        self.calls.append(call)
        await asyncio.sleep(self.delay)

    def called(self, tool):
        return [argument for name, argument in self.calls if name == tool]

    @contextmanager
    def serving(self):
        app = self.server.streamable_http_app()

        async def guarded(scope, receive, send):
            sent = {value.decode() for _, value in scope.get("headers", ())}
            if scope["type"] == "http" and sent.isdisjoint({TOKEN, f"Bearer {TOKEN}"}):
                await send({"type": "http.response.start", "status": 401})
                return await send({"type": "http.response.body"})
            await app(scope, receive, send)

        listener = socket.create_server(("127.0.0.1", 0))
        self.address = f"http://127.0.0.1:{listener.getsockname()[1]}/mcp"
        web = uvicorn.Server(uvicorn.Config(guarded, log_config=None, timeout_graceful_shutdown=0))
        thread = threading.Thread(target=web.run, args=[[listener]], daemon=True)
        thread.start()
        while not web.started:
            time.sleep(0.005)
        try:
            yield self
        finally:
            web.should_exit = True


@pytest.fixture
def wiki(monkeypatch):
    monkeypatch.setattr("agents.web.retry.FIRST_WAIT", 0.005)
    monkeypatch.setenv("FOOTNOTE_SOURCES", "documents mcp:wiki")
    with Wiki().serving() as wiki:
        yield wiki


if __name__ == "__main__":
    Wiki().server.run()
