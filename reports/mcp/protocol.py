"""Handing one request to the SDK's server. No state outlives it, so any process can answer."""

import asyncio
import logging
from functools import cache
from importlib.metadata import version
from typing import Any

from asgiref.sync import sync_to_async
from django.conf import settings
from django.core.exceptions import ObjectDoesNotExist
from django.http import HttpRequest, HttpResponse
from mcp import MCPError, types
from mcp.server import Server
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from pydantic import ValidationError
from pydantic_core import to_json, to_jsonable_python

from agents.errors import FootnoteError
from agents.kit.registry import DISTRIBUTION
from agents.llm.replies import lean_schema
from agents.text.storable import storable
from reports.api.errors import MISSING, problems_in
from reports.api.schemas import Json
from reports.database.threads import DATABASE_AWAY
from reports.mcp.tools import INSTRUCTIONS, TOOLS
from reports.models import User
from reports.serving.refusals import FAULT, UNAVAILABLE

logger = logging.getLogger(__name__)


async def answer(request: HttpRequest, user: User) -> HttpResponse:
    async def list_tools(context: Any, params: Any) -> types.ListToolsResult:
        return types.ListToolsResult(tools=_described())

    async def call_tool(context: Any, params: types.CallToolRequestParams) -> types.CallToolResult:
        if params.name not in TOOLS:
            message = f"There is no such tool. Choose from: {', '.join(TOOLS)}."
            raise MCPError(types.INVALID_PARAMS, message)
        return await sync_to_async(_call)(user, params.name, params.arguments or {})

    server = Server(
        "footnote",
        title="Footnote",
        version=_version(),
        instructions=INSTRUCTIONS,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
    )
    manager = StreamableHTTPSessionManager(
        server,
        stateless=True,
        json_response=True,
        max_request_body_size=settings.DATA_UPLOAD_MAX_MEMORY_SIZE,
    )
    response, received = HttpResponse(), asyncio.Queue[Any]()
    received.put_nowait({"type": "http.request", "body": request.body})

    async def send(message: Any) -> None:
        response.status_code = message.get("status", response.status_code)
        for name, value in message.get("headers", ()):
            response[name.decode()] = value.decode()
        response.write(message.get("body", b""))

    headers = [(k.lower().encode(), v.encode(errors="replace")) for k, v in request.headers.items()]
    scope = {"type": "http", "method": "POST", "path": request.path, "headers": headers}
    async with manager.run():
        await manager.handle_request(scope | {"query_string": b""}, received.get, send)
    return response


@cache
def _version() -> str:
    return version(DISTRIBUTION)


@cache
def _described() -> list[types.Tool]:
    return [
        types.Tool(
            name=name,
            description=tool.description,
            input_schema=lean_schema(tool.arguments),
            annotations=types.ToolAnnotations(
                read_only_hint=tool.read_only,
                destructive_hint=False,
                open_world_hint=not tool.read_only,
            ),
        )
        for name, tool in TOOLS.items()
    ]


def _call(user: User, name: str, arguments: Json) -> types.CallToolResult:
    """A refusal is a result too, in the API's words, so that the assistant can act on it."""
    tool = TOOLS[name]
    try:
        valid = tool.arguments.model_validate(storable(arguments))
    except ValidationError as error:
        return _refusal(*problems_in([(each["loc"], each["msg"]) for each in error.errors()]))
    try:
        return _result(to_jsonable_python(tool.act(user, valid)))
    except FootnoteError as error:
        return _refusal(str(error), getattr(error, "field", ""))
    except ObjectDoesNotExist:
        return _refusal(MISSING)
    except DATABASE_AWAY:
        return _refusal(UNAVAILABLE)
    except Exception:
        logger.exception("The MCP tool %s failed.", name)
        return _refusal(FAULT)


def _refusal(detail: str, field: str = "") -> types.CallToolResult:
    return _result({"detail": detail, "field": field or None}, is_error=True)


def _result(content: Json, *, is_error: bool = False) -> types.CallToolResult:
    text = types.TextContent(text=to_json(content).decode())
    return types.CallToolResult(content=[text], structured_content=content, is_error=is_error)
