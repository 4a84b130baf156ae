"""Writing a template."""

from typing import Any

from django import forms
from django.http import QueryDict
from pydantic import ValidationError

from agents.asking.depth import EFFORTS
from agents.kit.contracts import Source
from agents.validation import explain
from reports.configuration.mcp_servers import registry_for
from reports.errors import Invalid
from reports.models import User
from reports.pages.forms.ask import RoleFormSet
from reports.pages.forms.fields import Form, Lines, Text, box, boxes, everyone, line
from reports.workflow.access import usable_collections
from reports.workflow.orders import DOCUMENTS
from reports.workflow.templates import Contents


class TemplateForm(Form):
    name = Text(error_messages={"required": "Give the template a name."}, widget=line())
    description = Text(label="What it is for", required=False, widget=line())
    headings = Lines(
        label="Outline",
        required=False,
        help_text="One heading on each line. Reports get exactly these sections, in this order.",
        widget=box(7),
    )
    instructions = Text(
        required=False,
        help_text="For those who plan, research and write: readers, tone, tables, what to trust.",
        widget=box(8),
    )
    depth = forms.ChoiceField(
        required=False, choices=[("", "The usual"), *((d, d.capitalize()) for d in EFFORTS)]
    )
    words = forms.IntegerField(label="Length in words", required=False)
    scope = forms.ChoiceField(
        label="Who can use it",
        required=False,
        choices=[("personal", "Only I"), ("site", "Everyone on this site")],
    )

    def __init__(self, data: QueryDict | None, *, user: User, initial: dict[str, Any]) -> None:
        super().__init__(data, initial=initial)
        sources = registry_for(user).ready(Source)
        if web := {name: source.label() for name, source in sources.items() if name != DOCUMENTS}:
            self.fields["sources"] = boxes("Web sources", web)
        if collections := {str(one.pk): one.name for one in usable_collections(user)}:
            self.fields["collections"] = boxes("Collections", collections)
        if not user.is_superuser:
            del self.fields["scope"]
        self.roles = RoleFormSet(
            data if data and "roles-TOTAL_FORMS" in data else None,
            prefix="roles",
            initial=[{"name": n, "people": p} for n, p in initial.get("reviewers", {}).items()],
            form_kwargs={"people": everyone()},
        )

    def contents(self) -> Contents:
        if self.roles.is_bound and not self.roles.is_valid():
            raise Invalid("A reviewers' role is incomplete.")
        roles = [
            r for r in (self.roles.cleaned_data if self.roles.is_bound else []) if r.get("name")
        ]
        reviewers = {role["name"]: role["people"] for role in roles}
        if len(reviewers) < len(roles):
            raise Invalid("Two roles have the same name. Rename or clear one.")
        given = {
            name: value for name, value in self.cleaned_data.items() if value not in (None, "")
        }
        try:
            return Contents(**given, reviewers=reviewers)
        except ValidationError as error:
            first = error.errors()[0]
            raise Invalid(explain(first), str(first["loc"][0])) from None
