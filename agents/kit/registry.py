"""Finding plugins. One that is broken is reported by name and keeps no other from loading."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from typing import TypeVar

from agents.config import Config
from agents.errors import ConfigError
from agents.kit.contracts import Plugin
from agents.kit.vetting import fault_in_class, fault_in_use

GROUP = "footnote.plugins"
DISTRIBUTION = "footnote-research"

P = TypeVar("P", bound=Plugin)


@dataclass(frozen=True)
class Entry:
    """An installed plugin: its class, or the problem that keeps it from loading."""

    name: str
    package: str
    version: str
    plugin: type[Plugin] | None = None
    problem: str = ""

    @property
    def key(self) -> str:
        """Such as `source:tavily`. Names are unique within their kind."""
        return f"{self.plugin.kind if self.plugin else 'broken'}:{self.name}"


def load_entries(points: Iterable[EntryPoint]) -> list[Entry]:
    entries: list[Entry] = []
    # Built-ins come first, so that no other package can take one of their names.
    for point in sorted(points, key=lambda p: not (p.dist and p.dist.name == DISTRIBUTION)):
        package, version = (point.dist.name, point.dist.version) if point.dist else ("", "")
        try:
            plugin = point.load()
            problem = fault_in_class(plugin) or _name_clash(plugin, entries)
        except (Exception, SystemExit) as error:
            problem = f"It failed to import: {type(error).__name__}: {error}"
        if problem:
            entries.append(Entry(point.name, package, version, problem=problem))
        else:
            entries.append(Entry(plugin.name, package, version, plugin))
    return entries


def _name_clash(plugin: type[Plugin], loaded: list[Entry]) -> str:
    for entry in loaded:
        if entry.key == f"{plugin.kind}:{plugin.name}":
            return f"The name {plugin.name} is already used by {entry.package}. Rename the plugin."
    return ""


@cache
def installed() -> list[Entry]:
    return load_entries(entry_points(group=GROUP))


class Registry:
    """The plugins that are switched on, set up with one configuration."""

    def __init__(
        self, config: Config, disabled: Collection[str] = (), entries: list[Entry] | None = None
    ) -> None:
        self.config, self.disabled = config, disabled
        self.entries = installed() if entries is None else entries

    def all(self, kind: type[P]) -> dict[str, P]:
        """Those that are switched on and not broken."""
        return {
            entry.name: entry.plugin(self.config)
            for entry in self.entries
            if entry.plugin
            and issubclass(entry.plugin, kind)
            and self._allows(entry)
            and not self.problem_with(entry)
        }

    def problem_with(self, entry: Entry, *, compiling: bool = True) -> str:
        """Why a plugin is broken, or an empty string."""
        if not entry.plugin:
            return self.config.redact(entry.problem)
        # Tests compile the built-in graphs, so no command has to wait for that.
        compiling &= entry.package != DISTRIBUTION
        return fault_in_use(entry.plugin, self.config, compiling=compiling)

    def ready(self, kind: type[P]) -> dict[str, P]:
        """Those that need nothing more to work."""
        return {name: plugin for name, plugin in self.all(kind).items() if not plugin.needs()}

    def get(self, kind: type[P], name: str, *, compiling: bool = False) -> P:
        """Return a plugin that is ready for use, or say why it is not.

        `compiling` also tries a strategy's graph, which a run finds out for itself.
        """
        entry = next((entry for entry in self.entries if entry.key == f"{kind.kind}:{name}"), None)
        if not (entry and entry.plugin and issubclass(entry.plugin, kind) and self._allows(entry)):
            others = ", ".join(self.all(kind))
            raise ConfigError(f"{self._why_absent(kind, name)} Choose from: {others}.")
        if problem := self.problem_with(entry, compiling=compiling):
            raise ConfigError(f"The {kind.kind} {name} is broken. {problem}")
        plugin = entry.plugin(self.config)
        if needs := plugin.needs():
            raise ConfigError(f"The {kind.kind} {name} cannot be used yet. {needs}")
        return plugin

    def _allows(self, entry: Entry) -> bool:
        listed = self.config.sources
        # The tools of an MCP server, such as mcp:wiki.search, are listed as mcp:wiki.
        name = entry.name.partition(".")[0]
        unlisted = entry.key.startswith("source:") and listed and name not in listed
        return entry.key not in self.disabled and not unlisted

    def _why_absent(self, kind: type[Plugin], name: str) -> str:
        for entry in self.entries:
            if entry.key == f"{kind.kind}:{name}":
                off = entry.key in self.disabled
                reason = "switched off on the plugins page" if off else "not in FOOTNOTE_SOURCES"
                return f"The {kind.kind} {name} is {reason}."
            if entry.name == name and entry.problem:
                return f"The plugin {name} did not load. {entry.problem}"
        return f"There is no {kind.kind} called {name!r}."
