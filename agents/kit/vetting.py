"""What is wrong with a plugin, in words for its author. An empty string means nothing is."""

import inspect
import re
from collections.abc import Collection, Iterator
from typing import Any

from pydantic import BaseModel

from agents.config import Config
from agents.kit import contracts
from agents.kit.contracts import Exporter, Plugin, Setting, Source, Strategy, Tool

NAME = re.compile(r"[a-z][a-z0-9_-]{0,49}")

_compiled: set[type[Strategy]] = set()


def fault_in_class(plugin: object) -> str:
    if not (inspect.isclass(plugin) and issubclass(plugin, Plugin) and hasattr(plugin, "kind")):
        return "Its entry point must name a Strategy, Source, Exporter, Checker or Tool subclass."
    return next(_faults(plugin), "")


def fault_in_use(plugin: type[Plugin], config: Config, *, compiling: bool) -> str:
    """Runs the plugin's own code, as pages and runs are about to."""
    doing = "It failed to start"
    try:
        instance = plugin(config)
        doing = "It failed to say what it needs"
        needs = instance.needs()
        if compiling and issubclass(plugin, Strategy) and plugin not in _compiled:
            doing = "Its graph could not be built"
            try:
                instance.build().compile()  # type: ignore[attr-defined]
                _compiled.add(plugin)
            except Exception:
                # What it lacks may be the cause, and is the more useful thing to say.
                if not needs:
                    raise
    except (Exception, SystemExit) as error:
        return config.redact(f"{doing}: {type(error).__name__}: {error}")
    return ""


def _faults(plugin: type[Plugin]) -> Iterator[str]:
    wanted = getattr(plugin, "api_version", None)
    oldest, newest = contracts.OLDEST_API_VERSION, contracts.API_VERSION
    declared = wanted if isinstance(wanted, Collection) else [wanted]
    if not any(version in range(oldest, newest + 1) for version in declared):
        offered = newest if oldest == newest else f"{oldest} to {newest}"
        yield (
            f"It wants plugin API version {wanted}, and this Footnote has {offered}. "
            "Install a matching release of the plugin."
        )
    name = getattr(plugin, "name", "")
    if not (isinstance(name, str) and NAME.fullmatch(name)):
        yield "Give it a `name` of lower-case letters, digits, hyphens and underscores."
    if inspect.isabstract(plugin):
        yield f"It must define {', '.join(sorted(plugin.__abstractmethods__))}."
    if not isinstance(plugin.title or "", str):
        yield "Its `title` must be text."
    if not (isinstance(plugin.settings, Collection) and all(map(_is_setting, plugin.settings))):
        yield 'Its `settings` must be a list such as [Setting("ACME_API_KEY", "From acme.test")].'
    if issubclass(plugin, Strategy):
        yield from _schema_faults("options", plugin.options)
    if issubclass(plugin, Tool):
        yield from _schema_faults("arguments", getattr(plugin, "arguments", None))
    if issubclass(plugin, Exporter) and not isinstance(getattr(plugin, "media_type", None), str):
        yield 'Give it a `media_type`, such as "text/plain".'
    if issubclass(plugin, Source) and not (
        isinstance(plugin.concurrency, int) and plugin.concurrency > 0
    ):
        yield "Its `concurrency` must be a whole number above 0."


def _is_setting(setting: Any) -> bool:
    return isinstance(setting, Setting) and isinstance(setting.name, str) and bool(setting.name)


def _schema_faults(attribute: str, model: Any) -> Iterator[str]:
    if not (inspect.isclass(model) and issubclass(model, BaseModel)):
        yield f"Its `{attribute}` must be a class of typed fields, derived from Options."
        return
    try:
        model.model_json_schema()
    except Exception as error:
        yield f"Its `{attribute}` cannot be shown as a form: {str(error).splitlines()[0]}"
