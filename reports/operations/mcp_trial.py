"""Checking that each MCP server answers, and still offers the tools that were chosen."""

import asyncio

from agents.config import Config
from agents.errors import ServiceError
from agents.mcp.session import list_tools
from agents.mcp.specs import PREFIX, Server
from reports.configuration.mcp_servers import servers
from reports.models import McpTool
from reports.operations.diagnosis import Diagnosis

PAGE = "under Settings, MCP servers"


def try_servers(config: Config) -> list[Diagnosis]:
    named, in_use = servers(config), list(McpTool.objects.exclude(audience=McpTool.Audience.NOBODY))
    listed = [name.removeprefix(PREFIX) for name in config.sources if name.startswith(PREFIX)]
    unknown = [
        Diagnosis(f"MCP server {name}", "failed", f"Add it {PAGE}, or mend FOOTNOTE_SOURCES.")
        for name in listed
        if name not in named
    ]

    async def try_all() -> list[Diagnosis]:
        return await asyncio.gather(*(_try(server, in_use, config) for server in named.values()))

    return unknown + asyncio.run(try_all())


async def _try(server: Server, in_use: list[McpTool], config: Config) -> Diagnosis:
    subject, name = f"MCP server {server.name}", PREFIX + server.name
    if config.sources and name not in config.sources:
        return Diagnosis(subject, "warning", f"Not in use: FOOTNOTE_SOURCES does not list {name}.")
    try:
        offered = {(tool.name, tool.read_only) for tool in await list_tools(server, config)}
    except ServiceError as error:
        return Diagnosis(subject, "failed", str(error))
    chosen = [tool for tool in in_use if tool.server == server.name]
    if changed := [tool.name for tool in chosen if (tool.name, tool.read_only) not in offered]:
        message = f"Gone or changed: {', '.join(changed)}. List its tools again {PAGE}."
        return Diagnosis(subject, "failed", message)
    if not chosen:
        return Diagnosis(subject, "warning", f"It answers. Choose who may use its tools {PAGE}.")
    return Diagnosis(subject, "ok", f"It answers. Tools in use: {len(chosen)} of {len(offered)}.")
