"""The forms of the MCP servers' pages. A token goes in, and never comes out."""

from typing import Any
from urllib.parse import urlsplit

from django import forms
from django.db import transaction

from agents.config import Config
from agents.errors import ConfigError
from reports.configuration import mcp_servers
from reports.configuration.catalogue import ADDRESS
from reports.configuration.current import current_config
from reports.models import McpTool, StoredSetting
from reports.pages.forms.fields import groups_to_tick, users_to_tick


class ServerTokenForm(forms.Form):
    token = forms.RegexField(
        r"^[ -~]+\Z",
        label="Token",
        required=False,
        strip=True,
        max_length=4000,
        help_text="It is never shown again. Leave it empty if the server needs none.",
        error_messages={"invalid": "It holds a character that does not belong. Copy it again."},
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
    )
    header = forms.RegexField(
        r"^[A-Za-z0-9-]{1,60}\Z",
        label="Header for the token",
        required=False,
        strip=True,
        help_text="Such as X-API-Key. Empty sends it as Authorization: Bearer.",
        error_messages={"invalid": "Write the header's name alone, such as X-API-Key."},
    )

    @transaction.atomic
    def save_token(self, server: str) -> None:
        for part in ("token", "header"):
            name = mcp_servers.setting(server, part.upper())
            StoredSetting.objects.filter(name=name).delete()
            if value := self.cleaned_data[part]:
                StoredSetting.objects.create(name=name, value=value)


class ServerForm(ServerTokenForm):
    """An address is never changed, so neither a token nor a choice of tools can go astray."""

    name = forms.RegexField(
        rf"^{mcp_servers.NAME}\Z",
        strip=True,
        help_text="Short, such as wiki. Readers see it in a report's references.",
        error_messages={
            "invalid": "Use up to 24 lower-case letters, digits and underscores, a letter first."
        },
    )
    address = forms.CharField(
        max_length=2000,
        help_text="Its streamable HTTP endpoint, such as https://wiki.example.org/mcp.",
        widget=forms.TextInput({"spellcheck": "false", "autocomplete": "off"}),
    )
    field_order = ["name", "address"]

    def clean_name(self) -> str:
        name: str = self.cleaned_data["name"]
        if name in mcp_servers.servers(current_config()):
            raise forms.ValidationError("There is a server of this name already.")
        return name

    def clean_address(self) -> str:
        address: str = self.cleaned_data["address"]
        try:
            Config.load({ADDRESS: address})
        except ConfigError:
            message = "Write a full address that starts with http:// or https://."
            raise forms.ValidationError(message) from None
        if "@" in urlsplit(address).netloc:
            raise forms.ValidationError("Leave the login out of the address, and give a token.")
        return address

    @transaction.atomic
    def save(self) -> str:
        name: str = self.cleaned_data["name"]
        mcp_servers.forget(name)
        url = mcp_servers.setting(name, "URL")
        StoredSetting.objects.create(name=url, value=self.cleaned_data["address"])
        self.save_token(name)
        return name


class ToolForm(forms.ModelForm):
    groups = groups_to_tick("Groups")
    users = users_to_tick("People")

    class Meta:
        model = McpTool
        fields = ["audience", "users", "groups", "searches"]
        labels = {"audience": "Who may use it", "searches": "It is a search"}
        help_texts = {"searches": "A report's queries go to it, as to any other source."}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs | {"label_suffix": ""})
        if not mcp_servers.spec_of(self.instance).query_argument:
            del self.fields["searches"]

    def clean(self) -> None:
        super().clean()
        named = self.cleaned_data.get("users") or self.cleaned_data.get("groups")
        is_for_chosen = self.cleaned_data.get("audience") == McpTool.Audience.CHOSEN
        if is_for_chosen and not named:
            self.add_error("audience", "Choose the people or groups below.")
        elif named and not is_for_chosen and {"users", "groups"} & set(self.changed_data):
            self.add_error("audience", "The people that you ticked count only with Chosen people.")
