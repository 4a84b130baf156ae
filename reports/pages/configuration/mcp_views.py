"""The pages on which administrators add MCP servers and choose who may use their tools."""

from urllib.parse import urlsplit

from django.contrib import messages
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from agents.errors import ServiceError
from agents.mcp.specs import PREFIX, Server
from reports.accounts.guards import administrators_only
from reports.configuration import mcp_servers
from reports.configuration.current import current_config, from_environment
from reports.models import McpTool
from reports.pages.configuration.mcp_forms import ServerForm, ServerTokenForm, ToolForm


@administrators_only
def servers(request: HttpRequest) -> HttpResponse:
    form = ServerForm(request.POST or None)
    if form.is_valid():
        return _list_tools(request, form.save())
    allowed = McpTool.objects.exclude(audience=McpTool.Audience.NOBODY)
    rows = [
        {"name": name, "place": _place(server), "allowed": allowed.filter(server=name).count()}
        for name, server in mcp_servers.servers(current_config()).items()
    ]
    return render(request, "configuration/mcp_servers.html", {"form": form, "servers": rows})


@administrators_only
def server(request: HttpRequest, name: str) -> HttpResponse:
    config, action = current_config(), request.POST.get("action")
    if not (found := mcp_servers.servers(config).get(name)):
        raise Http404
    fixed = {
        part
        for part in ("URL", "COMMAND", "TOKEN")
        if mcp_servers.setting(name, part) in from_environment()
    }
    can_remove = not fixed & {"URL", "COMMAND"}
    header = {"header": config.get(mcp_servers.setting(name, "HEADER"))}
    token = ServerTokenForm(request.POST if action == "token" else None, initial=header)
    tools = [
        ToolForm(request.POST if action == "tools" else None, instance=tool, prefix=str(tool.pk))
        for tool in McpTool.objects.filter(server=name).prefetch_related("users", "groups")
    ]
    if token.is_valid():
        token.save_token(name)
    if token.is_valid() or action == "list":
        return _list_tools(request, name)
    if action == "remove" and can_remove:
        mcp_servers.forget(name)
        messages.success(request, f"{name} is removed. Reports keep what they have read from it.")
        return redirect("mcp_servers")
    if action == "tools" and all(form.is_valid() for form in tools):
        with transaction.atomic():
            for form in tools:
                form.save()
        messages.success(request, "The choice of tools is saved.")
        return redirect("mcp_server", name)
    context = {
        "name": name,
        "place": _place(found),
        "tools": tools,
        "is_refused": action == "tools",
        "token": None if fixed & {"COMMAND", "TOKEN"} else token,
        "has_token": bool(found.headers),
        "can_remove": can_remove,
        "is_unlisted": config.sources and f"{PREFIX}{name}" not in config.sources,
    }
    return render(request, "configuration/mcp_server.html", context)


def _list_tools(request: HttpRequest, name: str) -> HttpResponse:
    config = current_config()
    try:
        for remark in mcp_servers.refresh_tools(mcp_servers.servers(config)[name], config):
            messages.warning(request, remark)
    except ServiceError as error:
        messages.error(request, str(error))
    else:
        messages.success(request, f"{name} answers, and its tools are listed below.")
    return redirect("mcp_server", name)


def _place(server: Server) -> str:
    """Some services put the key in the address, so only its host is shown."""
    if server.command:
        return "A program that the environment names"
    return urlsplit(server.address).netloc.rpartition("@")[2]
