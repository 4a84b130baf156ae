"""The forms of one or a few fields."""

from typing import Any

from django import forms

from agents.kit.contracts import Strategy
from agents.kit.registry import installed
from reports.collections.files import MAX_COLLECTION_NAME
from reports.models import Status
from reports.pages.forms.fields import (
    Files,
    Form,
    Text,
    everyone,
    line,
    people_field,
    set_choices,
)

STATUSES = {"": "Any", **dict(Status.choices), Status.DONE.value: "Published"}


def _strategies() -> list[tuple[str, str]]:
    plugins = (entry.plugin for entry in installed() if entry.plugin)
    return [("", "Any"), *((p.name, p.label()) for p in plugins if issubclass(p, Strategy))]


class LibraryForm(Form):
    q = Text(label="Search", required=False, widget=line(type="search", placeholder="Any words"))
    status = forms.ChoiceField(required=False, choices=STATUSES.items())
    strategy = forms.ChoiceField(required=False, choices=_strategies)
    owner = forms.ChoiceField(
        required=False, choices=[("", "Anyone"), ("me", "Me"), ("others", "Others")]
    )


class RenameForm(Form):
    title = Text(
        label="Name",
        help_text="The library shows this name. A published document keeps its own title.",
        error_messages={"required": "Give the report a name."},
        widget=line(autofocus=True),
    )


class ShareForm(Form):
    names = people_field("Who may read it")

    def __init__(self, *args: Any, owner: str, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        set_choices(self, "names", (choice for choice in everyone() if choice[0] != owner))


class GrantForm(Form):
    use = people_field("Who may use it")
    manage = people_field("Who may manage it")

    def __init__(self, *args: Any, owner: str, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        others = [choice for choice in everyone() if choice[0] != owner]
        for level in self.fields:
            set_choices(self, level, others)


class UploadForm(Form):
    uploads = Files(
        label="Add files",
        help_text="PDFs, office documents, spreadsheets, mail, web pages or text. "
        "A file replaces its namesake once it has been read.",
        error_messages={"required": "Choose one or more files."},
    )


class CollectionForm(Form):
    name = Text(
        max_length=MAX_COLLECTION_NAME,
        error_messages={"required": "Give the collection a name."},
        widget=line(),
    )
