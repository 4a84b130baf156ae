"""One connection to an MCP server, opened when first needed and again after it breaks."""

import asyncio
import shlex
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from importlib import import_module
from typing import TYPE_CHECKING, Any

import anyio

from agents.config import Config
from agents.errors import ConfigError, ServiceError
from agents.mcp.specs import Server, ToolSpec
from agents.web import network, wire

if TYPE_CHECKING:
    from mcp import Client
    from mcp.types import CallToolResult

MOST_TOOLS = 500


class Session:
    """The SDK's client must be entered and left in one task, so a task of its own holds it.

    Callers set the time limit.
    """

    def __init__(self, server: Server, config: Config) -> None:
        self.server, self._config = server, config
        self._holder: asyncio.Task[None] | None = None
        self._opened: asyncio.Future[tuple[Client, dict[str, ToolSpec]] | ServiceError]
        self._status = 0

    async def tools(self) -> list[ToolSpec]:
        return list((await self._open())[1].values())

    async def call(self, tool: ToolSpec, arguments: dict[str, Any]) -> "CallToolResult":
        client, listed = await self._open()
        again = "An administrator can list its tools again under Settings, MCP servers."
        if tool.name not in listed:
            raise self._error(f"no longer has the tool {tool.name}. {again}", fatal=True)
        if tool.read_only and not listed[tool.name].read_only:
            raise self._error(f"no longer marks {tool.name} as read-only. {again}", fatal=True)
        try:
            return await client.call_tool(tool.name, arguments)
        except Exception as error:
            failure = self._explained(error)
            if failure.retry:
                await self.close()
            raise failure from None

    async def close(self) -> None:
        holder, self._holder = self._holder, None
        if holder:
            # Unlike cancelling the task, this lets the SDK end the session and the program.
            self._scope.cancel()
            await asyncio.shield(holder)

    async def _open(self) -> "tuple[Client, dict[str, ToolSpec]]":
        if self._holder is None or self._holder.done():
            self._opened = asyncio.get_running_loop().create_future()
            self._scope = anyio.CancelScope()
            self._holder = asyncio.create_task(self._hold(self._opened, self._scope))
        outcome = await asyncio.shield(self._opened)
        if isinstance(outcome, ServiceError):
            raise outcome
        return outcome

    async def _hold(self, opened: "asyncio.Future[Any]", scope: anyio.CancelScope) -> None:
        failure = self._error("was disconnected.", retry=True)
        try:
            with scope:
                async with self._client() as client:
                    opened.set_result((client, await _listed(client)))
                    await anyio.sleep_forever()
        except Exception as error:
            failure = self._explained(error)
        finally:
            if not opened.done():
                opened.set_result(failure)

    @asynccontextmanager
    async def _client(self) -> "AsyncIterator[Client]":
        # The import takes a second, which neither start-up nor the other runs should wait for.
        await asyncio.to_thread(import_module, "mcp")
        import httpx2
        from mcp import Client, StdioServerParameters
        from mcp.client.streamable_http import streamable_http_client

        async def note_status(response: httpx2.Response) -> None:
            # The SDK's errors leave the status out.
            if response.request.method == "POST":
                self._status = response.status_code

        server, self._status = self.server, 0
        async with AsyncExitStack() as stack:
            if server.command:
                program, *args = shlex.split(server.command)
                way: Any = StdioServerParameters(command=program, args=args, env=server.variables)
            else:
                http = httpx2.AsyncClient(
                    headers=server.headers,
                    timeout=None,
                    event_hooks={"response": [note_status]},
                    **network.client_options(server.address),
                )
                await stack.enter_async_context(http)
                way = streamable_http_client(
                    server.address, http_client=http, max_sse_event_size=8 * wire.MB
                )
            yield await stack.enter_async_context(Client(way, validate_tool_results=False))

    def _explained(self, error: BaseException) -> ServiceError:
        from httpx2 import TransportError
        from mcp import MCPError
        from mcp.types import CONNECTION_CLOSED

        while isinstance(error, BaseExceptionGroup):
            error = error.exceptions[0]
        status, said = self._status, str(error).rstrip(".")[:300] or type(error).__name__
        if isinstance(error, ConfigError):
            return self._error(f"was not called. {error}", fatal=True)
        if not self.server.command and (stopped := network.obstacle(error, self.server.address)):
            problem = f"could not be reached. {stopped}"
            return self._error(problem, retry=stopped.retry, fatal=stopped.fatal)
        if isinstance(error, TransportError):
            advice = "Check its address, and that it is running."
            return self._error(f"could not be reached ({said}). {advice}", retry=True)
        if self.server.command and isinstance(error, OSError | ValueError):
            return self._error(f"could not be started ({said}). Check its command.", fatal=True)
        if status in (401, 403):
            return self._error(f"refused access (HTTP {status}). Check its token.", fatal=True)
        if isinstance(error, MCPError) and error.code == CONNECTION_CLOSED:
            return self._error("closed the connection. Its own log may say why.", retry=True)
        if wire.is_passing(status) or status == 404:
            # A 404 is also how a server that has restarted says that it lost the session.
            advice = "Check its address, which often ends in /mcp, and its own log."
            return self._error(f"answered HTTP {status}. {advice}", retry=True)
        return self._error(f"did not give a usable answer: {said}.")

    def _error(self, problem: str, **kind: Any) -> ServiceError:
        message = self._config.redact(f"The MCP server {self.server.name} {problem}")
        # Some services take their key in the address.
        query = self.server.address.partition("?")[2]
        return ServiceError(message.replace(query, "[redacted]") if query else message, **kind)


async def list_tools(server: Server, config: Config) -> list[ToolSpec]:
    """What a server offers now, or a `ServiceError` that names it."""
    session, seconds = Session(server, config), config.source_timeout
    try:
        async with asyncio.timeout(seconds):
            return await session.tools()
    except TimeoutError:
        limit = f"{seconds:g} s (FOOTNOTE_SOURCE_TIMEOUT)"
        raise ServiceError(f"The MCP server {server.name} did not answer within {limit}.") from None
    finally:
        await session.close()


async def _listed(client: "Client") -> dict[str, ToolSpec]:
    tools, cursor = {}, None
    while True:
        page = await client.list_tools(cursor=cursor)
        for tool in page.tools:
            read_only = bool(tool.annotations and tool.annotations.read_only_hint)
            about = tool.description or tool.title or ""
            tools[tool.name] = ToolSpec(tool.name, about, tool.input_schema, read_only)
        if len(tools) > MOST_TOOLS:
            raise ServiceError(f"it lists more than {MOST_TOOLS} tools")
        if not (cursor := page.next_cursor):
            return tools
