"""The state of every installed plugin."""

from dataclasses import dataclass

from django.db import transaction

from agents.kit.contracts import Strategy
from agents.kit.registry import Entry, Registry
from reports.errors import Invalid
from reports.models import Policy

# Publishing stores the report as text.
ESSENTIAL = "exporter:txt"


@dataclass
class PluginState:
    entry: Entry
    is_on: bool
    is_unlisted: bool = False
    needs: str = ""
    problem: str = ""
    picture: str = ""

    @property
    def kind(self) -> str:
        return self.entry.key.partition(":")[0]

    @property
    def label(self) -> str:
        return self.entry.plugin.label() if self.entry.plugin else self.entry.name

    @property
    def description(self) -> str:
        return self.entry.plugin.description() if self.entry.plugin else ""

    @property
    def can_switch(self) -> bool:
        return self.entry.plugin is not None and self.entry.key != ESSENTIAL


def inventory(registry: Registry) -> list[PluginState]:
    return [_examine(entry, registry) for entry in registry.entries]


def _examine(entry: Entry, registry: Registry) -> PluginState:
    from agents.kit.diagram import graph_svg

    config = registry.config
    problem = registry.problem_with(entry)
    state = PluginState(entry, entry.key not in registry.disabled, problem=problem)
    if entry.plugin and not problem:
        plugin = entry.plugin(config)
        state.needs = config.redact(plugin.needs() or "")
        state.picture = graph_svg(plugin) if isinstance(plugin, Strategy) else ""
    if state.kind == "source" and config.sources:
        state.is_unlisted = entry.name not in config.sources
    return state


@transaction.atomic
def switch(registry: Registry, key: str, on: bool) -> str:
    """Return the plugin's label."""
    plugin = next((entry.plugin for entry in registry.entries if entry.key == key), None)
    if plugin is None:
        raise Invalid("That plugin is not installed, or did not load.")
    if key == ESSENTIAL and not on:
        raise Invalid("The text exporter cannot be switched off: publishing needs it.")
    policy, _ = Policy.objects.select_for_update().get_or_create(pk=1)
    others = set(policy.disabled_plugins) - {key}
    policy.disabled_plugins = sorted(others if on else others | {key})
    policy.save(update_fields=["disabled_plugins"])
    return plugin.label()
