"""The settings page's form. A saved key goes in, and never comes out."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

from django import forms
from django.db import transaction

from agents.config import SECRET_NAME, Config
from agents.errors import ConfigError
from reports.configuration import catalogue, logs
from reports.configuration.catalogue import ADDRESS, KEY, WEBHOOK, WEBHOOK_SECRET, Offer
from reports.configuration.current import from_environment
from reports.models import StoredSetting

PASSWORD_IN_URL = re.compile(r"://[^/]*@")


@dataclass
class SettingRow:
    offer: Offer
    field: forms.BoundField
    clear: forms.BoundField | None
    from_environment: bool
    must_retype: bool


class SettingsForm(forms.Form):
    """Fields are named as the settings are in the environment."""

    def __init__(self, data: Mapping[str, Any] | None, preset: Mapping[str, str]) -> None:
        super().__init__(data)
        self.sections = {
            "model": catalogue.MODEL_SETTINGS,
            "tuning": catalogue.TUNING_SETTINGS,
            "plugins": catalogue.plugin_settings(),
            "webhook": catalogue.WEBHOOK_SETTINGS,
        }
        self.stored = dict(StoredSetting.objects.values_list("name", "value"))
        self.environment = from_environment()
        self.editable: list[str] = []
        for offers in self.sections.values():
            for offer in offers:
                self._add(offer, preset)

    def _add(self, offer: Offer, preset: Mapping[str, str]) -> None:
        name, fixed = offer.name, offer.name in self.environment
        value = self.environment.get(name) or self.stored.get(name, "")
        field = forms.CharField(
            label=offer.label, help_text=offer.help, required=False, disabled=fixed, max_length=4000
        )
        self.fields[name] = field
        if not fixed:
            self.editable.append(name)
        if not (SECRET_NAME.search(name) or PASSWORD_IN_URL.search(value)):
            field.widget.attrs |= {"spellcheck": "false", "autocomplete": "off"}
            field.initial = value if fixed else preset.get(name, value)
            return
        field.widget = forms.PasswordInput({"autocomplete": "new-password"})
        if value:
            field.widget.attrs["placeholder"] = "Hidden" if fixed else "Saved. Type to replace it"
        if value and not fixed:
            label = "Remove the saved value"
            self.fields[f"clear_{name}"] = forms.BooleanField(label=label, required=False)

    @property
    def rows(self) -> dict[str, list[SettingRow]]:
        return {name: list(self._rows(offers)) for name, offers in self.sections.items()}

    def _rows(self, offers: list[Offer]) -> Iterator[SettingRow]:
        for offer in offers:
            field, clear = self[offer.name], f"clear_{offer.name}"
            typed_in_vain = field.widget_type == "password" and bool(field.data)
            box = self[clear] if clear in self.fields else None
            yield SettingRow(offer, field, box, offer.name in self.environment, typed_in_vain)

    def clean(self) -> None:
        self.chosen = {name: self._choice(name) for name in self.editable}
        for name, value in self.chosen.items():
            if problem := _problem_with(name, value):
                self.add_error(name, problem)
        if self.chosen.get(WEBHOOK) and not (self.chosen | self.environment)[WEBHOOK_SECRET]:
            self.add_error(WEBHOOK_SECRET, "Choose a secret: webhooks are never sent unsigned.")
        if not self.errors and self._key_would_travel():
            self.add_error(
                KEY,
                "The saved key was for another server, and is not sent to this one. "
                "Type this server's key, or remove the saved one.",
            )

    def _choice(self, name: str) -> str:
        # An empty field that hides a saved value keeps it, unless its box is ticked.
        keeps = self.cleaned_data.get(f"clear_{name}") is False
        return self.cleaned_data.get(name) or (self.stored[name] if keeps else "")

    def _key_would_travel(self) -> bool:
        if ADDRESS not in self.chosen or not self.chosen.get(KEY) or self.cleaned_data[KEY]:
            return False
        return _server(self.stored.get(ADDRESS, "")) != _server(self.chosen[ADDRESS])

    def config(self) -> Config:
        """The settings as they would be once saved."""
        return Config.load(self.stored | self.chosen | self.environment)

    @transaction.atomic
    def save(self) -> None:
        for name, value in self.chosen.items():
            if value:
                StoredSetting.objects.update_or_create(name=name, defaults={"value": value})
            else:
                StoredSetting.objects.filter(name=name).delete()
        logs.conceal(self.chosen)


def _server(address: str) -> str:
    return urlsplit(address).netloc.lower() or "api.openai.com"


def _problem_with(name: str, value: str) -> str:
    if not value:
        return ""
    if not value.isprintable() or (name.endswith("_API_KEY") and not value.isascii()):
        return "It holds a character that does not belong there. Copy it again."
    try:
        # Any address is held to the rule for the model's.
        Config.load({ADDRESS if name.endswith("_URL") else name: value})
    except ConfigError as error:
        reason = str(error).partition(" is not valid: ")[2]
        if name.endswith("_URL") and name != ADDRESS:
            reason = "Write a full address that starts with http:// or https://."
        return f"{name} is not valid: {reason}"
    return ""
