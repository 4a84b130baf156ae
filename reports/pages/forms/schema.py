"""A form made from a JSON schema: a strategy's options, or a tool's arguments."""

from typing import Any

from django import forms
from jsonschema import Draft202012Validator

from agents.validation import advice
from reports.pages.forms.fields import Form, Json, Lines, Text, box, line

Schema = dict[str, Any]
LONGEST_LINE = 80


class SchemaForm(Form):
    """It says beside each field what the schema has against it. Its owner has the last word."""

    def __init__(self, schema: Schema, data: Any, *, prefix: str, initial: dict[str, Any]) -> None:
        properties = {
            name: _resolved(part, schema) for name, part in schema.get("properties", {}).items()
        }
        defaults = {name: part["default"] for name, part in properties.items() if "default" in part}
        # The page sends the prefix itself, since unticked boxes alone would send nothing.
        super().__init__(
            data if prefix in data else None, prefix=prefix, initial=defaults | initial
        )
        self.given, self.schema = initial, schema
        for name, part in properties.items():
            field = _field(part, self.initial.get(name))
            field.label = part.get("title") or name.replace("_", " ").capitalize()
            field.help_text = part.get("description", "")
            field.required = field.widget.is_required = False
            self.fields[name] = field

    def clean(self) -> None:
        if self.errors:
            return
        errors: Any = Draft202012Validator(self.schema).iter_errors(self.chosen())
        for error in list(errors):
            if error.validator == "required" and not error.path:
                names = [name for name in error.validator_value if name not in error.instance]
            else:
                names = list(error.path)[:1]
            # "Null or this" fails for the reason that "this" does.
            cause = next((one for one in error.context if one.validator_value != "null"), error)
            for name in set(names).intersection(self.fields).difference(self.errors):
                self.add_error(name, advice(cause.validator, cause.validator_value))

    def chosen(self) -> dict[str, Any]:
        """The given values with the user's changes. A field left blank takes its default."""
        values = {name: value for name, value in self.given.items() if name in self.fields}
        for name in self.changed_data:
            values[name] = self.cleaned_data[name]
            if values[name] in (None, ""):
                del values[name]
        return values


def _resolved(part: Schema, root: Schema) -> Schema:
    """The property itself, without the reference or the "or null" around it."""
    if not isinstance(part, dict):
        return {}
    others = [one for one in part.get("anyOf", []) if one != {"type": "null"}]
    if len(others) == 1:
        part = others[0] | part
    if reference := part.get("$ref"):
        part = root.get("$defs", {}).get(reference.rpartition("/")[2], {}) | {"title": ""} | part
    return part


def _field(part: Schema, initial: Any) -> forms.Field:
    bounds: dict[str, Any] = {"min_value": part.get("minimum"), "max_value": part.get("maximum")}
    match part:
        case {"enum": list(values)}:
            by_text = {str(value): value for value in values}
            choices = [*([("", "Not set")] if initial is None else []), *((t, t) for t in by_text)]
            return forms.TypedChoiceField(choices=choices, coerce=lambda t: by_text.get(str(t), t))
        case {"type": "boolean"}:
            return forms.BooleanField()
        case {"type": "integer"}:
            return forms.IntegerField(**bounds)
        case {"type": "number"}:
            return forms.FloatField(**bounds)
        case {"type": "string"}:
            text = str(initial or "")
            is_long = "\n" in text or len(text) > LONGEST_LINE
            return Text(widget=box(min(text.count("\n") + 3, 24)) if is_long else line())
        case {"type": "array", "items": {"type": "string"}}:
            rows = len(initial) + 1 if isinstance(initial, list) else 2
            return Lines(widget=box(rows, placeholder="One on each line"))
    return Json(widget=box(placeholder="JSON"))
