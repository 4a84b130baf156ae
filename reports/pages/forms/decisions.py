"""One form for each kind of gate. All that a reviewer types is in it, so none of it is lost."""

import re
from typing import Any

from django import forms
from django.http import QueryDict

from agents.asking.plan import Plan
from reports.errors import Invalid
from reports.models import Approval
from reports.pages.forms.fields import (
    Form,
    Lines,
    Text,
    box,
    everyone,
    line,
    people_field,
    set_choices,
)
from reports.pages.forms.schema import SchemaForm

MOST_SECTIONS = 100


class DecisionForm(Form):
    """The pressed button sends `action`: an action of the gate, `always` or `reassign`."""

    comment = Text(label="Comment", required=False, widget=box())
    names = people_field("Hand this decision to")

    def __init__(self, approval: Approval, data: QueryDict | None) -> None:
        super().__init__(data)
        self.approval, self.payload = approval, approval.payload
        self.pressed = self.data.get("action", "")
        set_choices(self, "names", everyone())
        self.prepare()

    def prepare(self) -> None:
        """Add what this kind of gate needs."""

    def value(self, action: str) -> Any:
        return None

    def unsent(self) -> dict[str, str]:
        """For each action that the user has typed something for, what they did."""
        return {}

    def decision(self) -> tuple[str, str, Any]:
        """The action, comment and value. Raises `Invalid` rather than drop typed changes."""
        action = "approve" if self.pressed == "always" else self.pressed
        for meant, what in self.unsent().items():
            if action not in (meant, "reject"):
                raise Invalid(f"{what}, and this button would discard that. Send it or undo it.")
        value = {"always": True} if self.pressed == "always" else self.value(action)
        return action, self.cleaned_data["comment"], value

    def typed(self) -> list[tuple[str, str]]:
        """What the user wrote, to hand back when the gate has closed."""
        return _texts(self)


def _is_changed(form: forms.BaseForm) -> bool:
    return form.is_bound and form.has_changed()


def _texts(form: forms.BaseForm) -> list[tuple[str, str]]:
    names = form.changed_data if form.is_bound else []
    texts = ((str(form[name].label), form[name].data) for name in names)
    return [(label, text) for label, text in texts if text and isinstance(text, str)]


class ClarifyForm(DecisionForm):
    answer = Text(label="Your answer", required=False, widget=box(autofocus=True))

    def value(self, action: str) -> Any:
        return self.cleaned_data["answer"] if action == "respond" else None


class ToolsForm(DecisionForm):
    answer = Text(
        label="Result",
        required=False,
        help_text="The tool does not run. The agent gets this text instead.",
        widget=box(),
    )

    def prepare(self) -> None:
        self.arguments = SchemaForm(
            self.payload["schema"],
            self.data,
            prefix="argument",
            initial=self.payload["arguments"],
        )

    def value(self, action: str) -> Any:
        if action == "edit":
            if not self.arguments.is_valid():
                raise Invalid("One of the arguments is not valid.")
            return self.arguments.chosen()
        return self.cleaned_data["answer"] if action == "respond" else None

    def unsent(self) -> dict[str, str]:
        if self.cleaned_data["answer"]:
            return {"respond": "You have written a result"}
        return {"edit": "You have changed the arguments"} if _is_changed(self.arguments) else {}

    def typed(self) -> list[tuple[str, str]]:
        return super().typed() + _texts(self.arguments)


LIST_MARK = re.compile(r"^(?:#+|[-*•]|\d{1,2}[.)])\s+")


class SectionForm(Form):
    heading = Text(label="Heading", required=False, widget=line())
    queries = Lines(label="Queries, one on each line", required=False)


SectionFormSet = forms.formset_factory(
    SectionForm, extra=0, max_num=MOST_SECTIONS, absolute_max=MOST_SECTIONS
)


class PlanForm(DecisionForm):
    """`arrange` adds, removes or moves a section and decides nothing. `approach` picks one."""

    title = Text(label="Title", required=False, widget=line())
    headings = Lines(
        label="Headings, one on each line",
        required=False,
        help_text="Saving puts these in place of the sections above, in this order.",
        widget=box(5),
    )

    def prepare(self) -> None:
        self.plan = Plan.model_validate(self.payload["plan"])
        self.initial["title"] = self.plan.title
        self.shown = self.plan.model_dump(
            include={"title": True, "sections": {"__all__": set(SectionForm.base_fields)}}
        )
        self.outline = self._typed_outline() if "title" in self.data else self.shown
        rows = self.outline["sections"]
        focus = _arrange(rows, self.data["arrange"]) if "arrange" in self.data else None
        self.sections = SectionFormSet(prefix="sections", initial=rows)
        for index, section in enumerate(self.sections):
            section.fields["heading"].widget.attrs["autofocus"] = index == focus
        if "approach" in self.data:
            self.pressed = "edit"

    def _typed_outline(self) -> dict[str, Any]:
        rows = [
            {name: field.to_python(row[name].data) for name, field in row.fields.items()}
            for row in SectionFormSet(self.data, prefix="sections")
        ]
        return {"title": self.data["title"].strip(), "sections": rows}

    @property
    def edited(self) -> dict[str, Any]:
        rows = [row for row in self.outline["sections"] if any(row.values())]
        if own := self.fields["headings"].to_python(self.data.get("headings")):
            queries = {row["heading"].casefold(): row["queries"] for row in rows}
            headings = (LIST_MARK.sub("", text) for text in own)
            rows = [{"heading": h, "queries": queries.get(h.casefold(), [])} for h in headings]
        return self.outline | {"sections": rows}

    def value(self, action: str) -> Any:
        if "approach" in self.data:
            index = self.data["approach"]
            return {"approach": int(index) if index.isdecimal() and len(index) < 4 else -1}
        if action != "edit":
            return None
        if self.edited == self.shown:
            raise Invalid("The plan is as it was. Change it first, or approve it.")
        if not self.edited["title"]:
            raise Invalid("Give the plan a title.", "title")
        if not self.edited["sections"] or not all(r["heading"] for r in self.edited["sections"]):
            raise Invalid("A plan needs at least one section, and each section needs a heading.")
        return self.edited

    def unsent(self) -> dict[str, str]:
        # Picking an approach is an edit too, but one that replaces the outline.
        meant = "save" if "approach" in self.data else "edit"
        return {meant: "You have edited the plan"} if self.edited != self.shown else {}

    def typed(self) -> list[tuple[str, str]]:
        rows = ("\n  ".join([r["heading"], *r["queries"]]) for r in self.edited["sections"])
        outline = [("Outline", "\n".join(rows))] if self.edited != self.shown else []
        return super().typed() + outline


def _arrange(rows: list[dict[str, Any]], command: str) -> int | None:
    """Carry out a command such as `up 2`, and return the row that should take the focus."""
    verb, _, place = command.partition(" ")
    if verb == "add":
        rows.append({"heading": "", "queries": []})
        return len(rows) - 1
    if place not in map(str, range(len(rows))):
        return None
    index = int(place)
    row = rows.pop(index)
    if verb != "remove":
        index = max(0, index + (-1 if verb == "up" else 1))
        rows.insert(index, row)
    return min(index, len(rows) - 1)
