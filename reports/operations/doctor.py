"""Checking the set-up. Only services that are in use are contacted."""

import asyncio
from collections.abc import Callable, Iterator
from importlib import metadata
from typing import Any

from asgiref.sync import async_to_sync, sync_to_async
from django.conf import settings
from django.core import mail
from django.db import connection
from django.urls import reverse

from agents.config import Config
from agents.errors import FootnoteError
from agents.evidence.records import Hit, Query
from agents.kit.contracts import Source
from agents.kit.registry import Registry
from agents.kit.searching import PartialHits
from agents.mcp.specs import PREFIX as MCP
from agents.research.pacing import Pacer, Skipped
from agents.web.network import obstacle_at
from reports.accounts.sso.options import PROVIDER_ID
from reports.accounts.sso.provider import discover
from reports.configuration.catalogue import WEBHOOK, WEBHOOK_SECRET
from reports.configuration.current import config_without_database, current_registry
from reports.configuration.inventory import PluginState, inventory
from reports.database.preparing import explained, prepare, whereabouts
from reports.operations.diagnosis import Diagnosis
from reports.operations.mcp_trial import try_servers
from reports.operations.network_trial import try_network, try_pages
from reports.runner.paces import StoredPaces
from reports.workflow.orders import default_sources

SAMPLE_QUERY = Query(text="solar cell efficiency", limit=3)


def examine() -> Iterator[Diagnosis]:
    yield from _rival_package()
    yield (database := _database())
    yield _redis()
    yield _mail()
    yield from _single_sign_on()
    try:
        sound = database.level == "ok"
        registry = current_registry() if sound else Registry(config_without_database())
    except FootnoteError as error:
        yield Diagnosis("Settings", "failed", str(error))
        return
    if registry.config.get(WEBHOOK) and not registry.config.get(WEBHOOK_SECRET):
        yield Diagnosis("Webhook", "failed", f"Set {WEBHOOK_SECRET}: none is sent unsigned.")
    yield from try_network(registry.config)
    states = inventory(registry)
    yield from _plugins(states)
    if not sound:
        message = "Not tried: their settings may be in the database."
        yield Diagnosis("Model and sources", "warning", message)
        return
    yield from _model(registry.config)
    working = [state.entry for state in states if not state.problem]
    yield from _sources(Registry(registry.config, registry.disabled, working))
    yield from try_servers(registry.config)


def _rival_package() -> Iterator[Diagnosis]:
    if any(metadata.distributions(name="openai-agents")):
        yield Diagnosis(
            "Environment",
            "failed",
            "openai-agents is installed here, and its package is called `agents` too. "
            "Install Footnote in an environment of its own.",
        )


def _database() -> Diagnosis:
    try:
        prepare()
        if connection.vendor == "sqlite":
            with explained(), connection.cursor() as cursor:
                if (verdict := cursor.execute("PRAGMA quick_check(1)").fetchone()[0]) != "ok":
                    raise FootnoteError(f"It is damaged ({verdict}). Use `footnote restore`.")
    except FootnoteError as error:
        return Diagnosis("Database", "failed", str(error))
    return Diagnosis("Database", "ok", f"Up to date, in {whereabouts()}.")


def _redis() -> Diagnosis:
    if not settings.REDIS_URL:
        if connection.vendor == "sqlite":
            return Diagnosis("Redis", "ok", "Not needed for one process.")
        message = "With more than one process, set REDIS_URL so that pages follow runs at once."
        return Diagnosis("Redis", "warning", message)
    import redis

    try:
        with redis.from_url(
            settings.REDIS_URL, socket_timeout=5, socket_connect_timeout=5
        ) as store:
            store.ping()
    except (redis.RedisError, ValueError) as error:
        advice = "Check REDIS_URL, and that Redis is running."
        return Diagnosis("Redis", "failed", f"{str(error).rstrip('.')}. {advice}")
    return Diagnosis("Redis", "ok", "It answers.")


def _mail() -> Diagnosis:
    if not settings.MAIL_IS_SET_UP:
        return Diagnosis("Mail", "ok", "None is sent. Set EMAIL_URL for invitations and notices.")
    try:
        with mail.get_connection():
            pass
    except (OSError, ValueError) as error:
        problem = f"The server could not be used: {str(error).rstrip('.')}. Check EMAIL_URL."
        stopped = obstacle_at(error, settings.EMAIL_HOST, proxy=None)
        return Diagnosis("Mail", "failed", str(stopped or problem))
    if "@localhost" in settings.DEFAULT_FROM_EMAIL:
        message = "Set DEFAULT_FROM_EMAIL: most servers refuse mail from localhost."
        return Diagnosis("Mail", "warning", message)
    return Diagnosis("Mail", "ok", "The server accepted the connection. No message was sent.")


def _single_sign_on() -> Iterator[Diagnosis]:
    if not settings.SSO:
        return
    try:
        discover()
    except FootnoteError as error:
        yield Diagnosis("Single sign-on", "failed", str(error))
        return
    callback = settings.PUBLIC_URL + reverse("openid_connect_callback", args=[PROVIDER_ID])
    message = f"The provider answers. It must allow the redirect address {callback}"
    yield Diagnosis("Single sign-on", "ok", message)


def _plugins(states: list[PluginState]) -> Iterator[Diagnosis]:
    broken = [state for state in states if state.problem and state.is_on]
    for state in broken:
        problem = state.problem.rstrip(".")
        advice = f"Mend, update or uninstall {state.entry.package}."
        yield Diagnosis(f"Plugin {state.entry.name}", "failed", f"{problem}. {advice}")
    if not broken:
        yield Diagnosis("Plugins", "ok", f"{len(states)} are installed, and none in use is broken.")


def _model(config: Config) -> list[Diagnosis]:
    if not config.has_model:
        advice = "Choose one on the settings page, or set OPENAI_API_KEY or OPENAI_BASE_URL."
        return [Diagnosis("Model", "warning", f"There is none, so only digest works. {advice}")]
    from reports.operations.model_trial import try_models

    return [
        Diagnosis(f"Model {found.subject}", found.level, found.message)
        for found in asyncio.run(try_models(config))
    ]


def _sources(registry: Registry) -> Iterator[Diagnosis]:
    sources = {}
    for name in registry.config.sources or default_sources(registry):
        if name.startswith(MCP):
            continue
        try:
            sources[name] = registry.get(Source, name)
        except FootnoteError as error:
            exists = any(entry.key == f"source:{name}" for entry in registry.entries)
            advice = "" if exists else " Mend FOOTNOTE_SOURCES."
            yield Diagnosis(f"Source {name}", "warning" if exists else "failed", f"{error}{advice}")
    outside = [source for source in sources.values() if source.category != "documents"]
    if not outside:
        yield Diagnosis("Sources", "ok", "None is in use, so no report searches the web.")
    yield from async_to_sync(_search_all)(outside)


async def _search_all(sources: list[Source]) -> list[Diagnosis]:
    tried = await asyncio.gather(*map(_search, sources))
    findings = [finding for finding, _ in tried]
    addresses = [hit.url for _, hits in tried for hit in hits if not hit.text]
    return [*findings, await try_pages(addresses, sources[0].config)] if addresses else findings


async def _in_this_thread(function: Callable[..., Any], *arguments: Any) -> Any:
    return await sync_to_async(function)(*arguments)


async def _search(source: Source) -> tuple[Diagnosis, list[Hit]]:
    subject, seconds = f"Source {source.name}", source.config.source_timeout
    try:
        async with Pacer(source, StoredPaces(_in_this_thread)).turn(seconds):
            hits = await asyncio.wait_for(source.search(SAMPLE_QUERY), seconds)
    except Skipped as why:
        return Diagnosis(subject, "warning", f"Not tried, to stay inside its limits. {why}"), []
    except TimeoutError:
        advice = "Check the network, or raise FOOTNOTE_SOURCE_TIMEOUT."
        return Diagnosis(subject, "failed", f"It did not answer within {seconds:g} s. {advice}"), []
    except FootnoteError as error:
        return Diagnosis(subject, "failed", str(error)), []
    except Exception as error:
        advice = "Update the plugin, or switch it off."
        return Diagnosis(
            subject, "failed", f"It raised {type(error).__name__}: {error}. {advice}"
        ), []
    if isinstance(hits, PartialHits):
        return Diagnosis(subject, "warning", hits.remark), hits
    if not hits:
        message = f"It found nothing on “{SAMPLE_QUERY.text}”. If it should, check its set-up."
        return Diagnosis(subject, "warning", message), []
    return Diagnosis(subject, "ok", f"A search worked, with hits: {len(hits)}."), hits
