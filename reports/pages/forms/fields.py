"""Fields that several forms use."""

import json
from collections.abc import Iterable
from typing import Any

from django import forms
from django.contrib.auth.models import Group
from django.core.files.uploadedfile import UploadedFile
from django.db.models import QuerySet

from reports.models import User
from reports.workflow.people import GROUP_PREFIX


class Form(forms.Form):
    """The server explains what is missing, so a folded field cannot block the browser's submit."""

    use_required_attribute = False

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.label_suffix = ""


def line(**attrs: Any) -> forms.TextInput:
    return forms.TextInput({"dir": "auto", **attrs})


def box(rows: int = 3, **attrs: Any) -> forms.Textarea:
    return forms.Textarea({"dir": "auto", "rows": rows, **attrs})


class Text(forms.CharField):
    """Browsers send line breaks as CRLF, which must not count as a change."""

    def to_python(self, value: Any) -> str:
        return (super().to_python(value) or "").replace("\r\n", "\n")

    def has_changed(self, initial: Any, data: Any) -> bool:
        return self.to_python(initial) != self.to_python(data)


class Lines(forms.Field):
    """A list of texts, one on each line."""

    widget: forms.Widget = box(2)

    def prepare_value(self, value: Any) -> Any:
        return "\n".join(value) if isinstance(value, list | tuple) else value

    def to_python(self, value: Any) -> list[str]:
        lines = (self.prepare_value(value) or "").splitlines()
        return [text.strip() for text in lines if text.strip()]

    def has_changed(self, initial: Any, data: Any) -> bool:
        return self.to_python(initial) != self.to_python(data)


class NameList(Lines):
    """A list of single words, set apart by commas or spaces."""

    widget = line()

    def prepare_value(self, value: Any) -> Any:
        return ", ".join(value) if isinstance(value, list | tuple) else value

    def to_python(self, value: Any) -> list[str]:
        return (self.prepare_value(value) or "").replace(",", " ").split()


class Json(forms.JSONField):
    """Django's field takes an empty list or object for no value at all."""

    empty_values = [None, ""]

    def to_python(self, value: Any) -> Any:
        parsed = super().to_python(value)
        try:
            json.dumps(parsed, allow_nan=False)
        except ValueError:
            raise forms.ValidationError("Write numbers as digits.") from None
        return parsed


class FilesInput(forms.FileInput):
    allow_multiple_selected = True


class Files(forms.Field):
    """Any number of uploads. An empty one is let through, and indexing reports it by name."""

    widget = FilesInput

    def to_python(self, value: Any) -> list[UploadedFile]:
        return list(value or [])

    def has_changed(self, initial: Any, data: Any) -> bool:
        return bool(data)


class PeoplePicker(forms.CheckboxSelectMultiple):
    def __init__(self) -> None:
        super().__init__({"class": "people"})


def people_field(label: str, choices: Iterable[tuple[str, str]] = ()) -> forms.MultipleChoiceField:
    gone = "There is no active user or group called %(value)s. Choose someone else."
    return forms.MultipleChoiceField(
        label=label,
        choices=choices,
        required=False,
        widget=PeoplePicker,
        error_messages={"invalid_choice": gone},
    )


def boxes(label: str, choices: dict[str, str]) -> forms.MultipleChoiceField:
    return forms.MultipleChoiceField(
        label=label,
        choices=choices.items(),
        required=False,
        widget=PeoplePicker,
        error_messages={"invalid_choice": "One of these is no longer there. Choose again."},
    )


def everyone() -> list[tuple[str, str]]:
    """Groups and active users, under the names that the workflow takes."""
    groups = Group.objects.order_by("name").values_list("name", flat=True)
    users = User.objects.filter(is_active=True).order_by("username")
    return [
        *((GROUP_PREFIX + name, f"{name} (group)") for name in groups),
        *(
            (u.username, f"{u.get_full_name()} ({u.username})" if u.get_full_name() else u.username)
            for u in users.only("username", "first_name", "last_name")
        ),
    ]


def set_choices(form: forms.BaseForm, name: str, choices: Iterable[tuple[Any, Any]]) -> None:
    field = form.fields[name]
    assert isinstance(field, forms.ChoiceField)
    field.choices = list(choices)


def users_to_tick(label: str) -> forms.Field:
    return _to_tick(User.objects.filter(is_active=True).order_by("username"), label)


def groups_to_tick(label: str) -> forms.Field:
    return _to_tick(Group.objects.order_by("name"), label)


def _to_tick(rows: QuerySet[Any], label: str) -> forms.Field:
    return forms.ModelMultipleChoiceField(
        rows, label=label, required=False, widget=forms.CheckboxSelectMultiple
    )
