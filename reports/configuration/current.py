"""The settings in force: those saved on the settings page, overridden by the environment."""

import os

from agents.config import Config
from agents.kit.registry import Registry
from reports.configuration.logs import conceal
from reports.models import Policy, StoredSetting


def from_environment() -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if value.strip()}


def config_without_database() -> Config:
    return Config.load(from_environment())


def current_config() -> Config:
    stored = dict(StoredSetting.objects.values_list("name", "value"))
    conceal(stored)
    return Config.load(stored | from_environment())


def current_registry() -> Registry:
    return Registry(current_config(), Policy.current().disabled_plugins)
