"""The MCP servers that the settings name, and the tools of theirs that a user may choose."""

import json
import re
from collections.abc import Mapping

from asgiref.sync import async_to_sync
from django.db import transaction
from django.db.models import Q

from agents.config import Config
from agents.kit.registry import Registry
from agents.mcp.session import Session, list_tools
from agents.mcp.source import ServerTool
from agents.mcp.specs import Server, ToolSpec, self_contained
from agents.text.storable import storable
from reports.configuration.current import current_registry, from_environment
from reports.models import McpTool, StoredSetting, User

NAME = r"[a-z][a-z0-9_]{0,23}"
DECLARATION = re.compile(rf"FOOTNOTE_MCP_({NAME.upper()})_(?:URL|COMMAND)")
SEARCHING = re.compile(r"query|q|keywords?|question|search(_?(query|terms?|text))?", re.I)
LONGEST_TOOL_NAME = 128


def setting(server: str, part: str) -> str:
    return f"FOOTNOTE_MCP_{server.upper()}_{part}"


def servers(config: Config) -> dict[str, Server]:
    names = sorted({match[1].lower() for match in map(DECLARATION.fullmatch, config.raw) if match})
    # Only the environment can name a command, so that no page leads to running a program.
    found = (_server(name, config, from_environment()) for name in names)
    return {server.name: server for server in found if server.address or server.command}


def _server(name: str, config: Config, environment: Mapping[str, str]) -> Server:
    if command := environment.get(setting(name, "COMMAND")):
        passed = environment.get(setting(name, "ENV"), "").replace(",", " ").split()
        variables = {key: environment[key] for key in passed if key in environment}
        return Server(name, command=command, variables=variables)
    token, header = config.get(setting(name, "TOKEN")), config.get(setting(name, "HEADER"))
    headers = {header: token} if header else {"Authorization": f"Bearer {token}"}
    return Server(name, config.get(setting(name, "URL")), headers if token else {})


def registry_for(user: User | None) -> Registry:
    """The site's plugins, and as further sources the MCP tools that this user may use."""
    registry = current_registry()
    config = registry.config
    sessions = {name: Session(server, config) for name, server in servers(config).items()}
    if not sessions:
        return registry
    allowed = Q(audience=McpTool.Audience.EVERYONE)
    if user:
        allowed |= Q(audience=McpTool.Audience.CHOSEN) & (Q(users=user) | Q(groups__user=user))
    entries = [
        ServerTool.entry(sessions[tool.server], spec_of(tool), searches=tool.searches)
        for tool in McpTool.objects.filter(allowed, server__in=sessions).distinct()
    ]
    return Registry(config, registry.disabled, [*registry.entries, *entries])


def spec_of(tool: McpTool) -> ToolSpec:
    return ToolSpec(tool.name, tool.description, json.loads(tool.schema), tool.read_only)


def refresh_tools(server: Server, config: Config) -> list[str]:
    """Store what the server lists now, and say what was left out. A new tool is for nobody."""
    specs, left_out = [], []
    for listed in async_to_sync(list_tools)(server, config):
        name, about, schema = storable(
            [listed.name, listed.description, listed.schema], config.redact
        )
        try:
            if len(name) > LONGEST_TOOL_NAME:
                raise ValueError(f"Its name has more than {LONGEST_TOOL_NAME} characters.")
            specs.append(ToolSpec(name, about, self_contained(schema), listed.read_only))
        except ValueError as error:
            left_out.append(f"{name[:LONGEST_TOOL_NAME]} is left out. {error}")
    with transaction.atomic():
        tools = McpTool.objects.filter(server=server.name)
        tools.exclude(name__in=[spec.name for spec in specs]).delete()
        for spec in specs:
            told = {
                "description": spec.description,
                "schema": json.dumps(spec.schema),
                "read_only": spec.read_only,
            }
            first = told | {"searches": bool(SEARCHING.fullmatch(spec.query_argument))}
            tools.update_or_create(told, first, server=server.name, name=spec.name)
    return left_out


@transaction.atomic
def forget(server: str) -> None:
    names = [setting(server, part) for part in ("URL", "TOKEN", "HEADER")]
    StoredSetting.objects.filter(name__in=names).delete()
    McpTool.objects.filter(server=server).delete()
