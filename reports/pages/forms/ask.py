"""The request form: one question, and the options folded away under it."""

from dataclasses import dataclass
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.functional import cached_property
from django.utils.text import Truncator
from pydantic import ValidationError

from agents.kit.contracts import Source, Strategy
from agents.kit.registry import Registry
from agents.mcp.source import ServerTool
from agents.research.sources import OWN
from agents.text.language import LANGUAGES
from agents.validation import explain
from reports.errors import Invalid
from reports.models import Policy, Template, User
from reports.pages.display.depths import PURPOSES, forecasts
from reports.pages.forms.fields import (
    Files,
    Form,
    NameList,
    Text,
    box,
    everyone,
    line,
    people_field,
    set_choices,
)
from reports.pages.forms.schema import SchemaForm
from reports.workflow.access import usable_collections
from reports.workflow.filing import LONGEST_ROLE, MOST_ROLES
from reports.workflow.orders import Order, default_sources, default_strategy
from reports.workflow.templates import key_of, usable_templates

GATES = {
    "clarify": ("Questions", "The run may ask you what you meant."),
    "plan": ("The plan", "See and edit the outline and queries after a first search."),
    "tools": ("Each tool call", "Allow every search, page fetch and code run by hand."),
    "draft": ("The draft", "Nothing is published until it is signed off."),
    "steps": ("Every step", "For plugin authors: pause before each node and see the state."),
}
FOLDS = {
    "strategy": ("strategy", "compare_with"),
    "sources": ("sources", "collections", "include_domains", "exclude_domains", "since", "until"),
    "shape": ("words", "language", "file_name"),
    "sign_off": ("gates",),
    "budget": ("max_tokens", "max_cost"),
}


@dataclass
class Choice:
    """A box to tick, with a word on it. `needs` says why it cannot be ticked."""

    value: str
    label: str
    checked: bool
    description: str = ""
    needs: str = ""
    compulsory: bool = False
    options: SchemaForm | None = None


class RoleForm(Form):
    name = Text(
        label="Role",
        required=False,
        max_length=LONGEST_ROLE,
        widget=line(placeholder="Such as legal or technical"),
    )
    people = people_field("Signed by any one of")

    def __init__(self, *args: Any, people: list[tuple[str, str]], **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        set_choices(self, "people", people)

    def clean(self) -> None:
        name, people = self.cleaned_data.get("name"), self.cleaned_data.get("people")
        if people and name == "":
            self.add_error("name", "Name the role that these people sign for.")
        if name and people == []:
            self.add_error("people", f"Choose who signs for {name}, or clear its name.")


RoleFormSet = forms.formset_factory(RoleForm, extra=2, max_num=MOST_ROLES, absolute_max=MOST_ROLES)


def _day(label: str) -> forms.DateField:
    widget = forms.DateInput({"type": "date"}, format="%Y-%m-%d")
    return forms.DateField(label=label, required=False, widget=widget)


def _about(tool: ServerTool) -> str:
    caution = "" if tool.spec.read_only else "May change things, so you approve each call. "
    return caution + Truncator(tool.description()).chars(200)


def _number(placeholder: str) -> forms.NumberInput:
    return forms.NumberInput({"placeholder": placeholder})


class AskForm(Form):
    """A blank field stays out of the order, so that what the question says holds."""

    question = Text(
        label="Question",
        error_messages={"required": "Type a question."},
        widget=box(
            4, placeholder="Ask a question, or describe the report you need", autofocus=True
        ),
    )
    uploads = Files(label="Attach files", required=False)
    # The collection that holds the files of an earlier, refused attempt.
    attached = forms.UUIDField(required=False, widget=forms.HiddenInput)
    # Who typed it: a form that outlives its login goes back to nobody else.
    asker = forms.CharField(required=False, widget=forms.HiddenInput)
    template = forms.CharField(required=False, widget=forms.HiddenInput)
    depth = forms.ChoiceField(label="Depth", required=False, choices=list(PURPOSES.items()))
    # Plugins are checked by the workflow, which can say why one is missing.
    strategy = forms.CharField(label="Strategy", required=False)
    compare_with = forms.Field(label="Compare with", required=False, widget=forms.SelectMultiple)
    sources = forms.Field(label="Sources", required=False, widget=forms.SelectMultiple)
    collections = forms.MultipleChoiceField(
        label="Collections",
        required=False,
        error_messages={"invalid_choice": "One of these collections is gone. Choose again."},
    )
    include_domains = NameList(
        label="Only these domains", required=False, widget=line(placeholder="example.org")
    )
    exclude_domains = NameList(label="Never these domains", required=False)
    since = _day("Published since")
    until = _day("Published until")
    words = forms.IntegerField(
        label="Length in words", required=False, widget=_number("As asked, or 800")
    )
    language = forms.ChoiceField(
        label="Language",
        required=False,
        choices=[("", "The question's"), *sorted(LANGUAGES.items(), key=lambda pair: pair[1])],
    )
    file_name = Text(label="File name", required=False, widget=line(placeholder="From the title"))
    gates = forms.MultipleChoiceField(
        label="Stop for a decision on", required=False, choices=[(name, name) for name in GATES]
    )
    max_tokens = forms.IntegerField(
        label="Most tokens",
        required=False,
        min_value=1,
        max_value=10**12,
        widget=_number("The site's limit"),
    )
    max_cost = forms.FloatField(
        label="Most US dollars", required=False, min_value=0.0001, widget=_number("No limit")
    )

    def __init__(
        self,
        data: QueryDict | None,
        *,
        user: User,
        registry: Registry,
        initial: dict[str, Any],
    ) -> None:
        self.defaults: dict[str, Any] = {"strategy": default_strategy(registry), "gates": ["draft"]}
        self.defaults |= {"depth": "standard", "asker": str(user.pk)}
        super().__init__(data, initial=self.defaults | initial)
        self.registry, self.policy = registry, Policy.current()
        self.templates = usable_templates(user)
        self.usable = list(usable_collections(user))
        set_choices(self, "collections", ((c.pk, c.name) for c in self.usable))
        self.roles = RoleFormSet(
            data if data and "roles-TOTAL_FORMS" in data else None,
            prefix="roles",
            initial=[{"name": n, "people": p} for n, p in initial.get("reviewers", {}).items()],
            form_kwargs={"people": everyone()},
        )

    @property
    def chosen_template(self) -> Template | None:
        return self.templates.get(key_of(self["template"].value() or ""))

    def typed(self) -> dict[str, Any]:
        """As much of what was sent as is valid, in the shape of `initial`."""
        self.is_valid()
        options = next((o.chosen() for o in self._options_sent if o.is_valid()), {})
        reviewers = dict(self._reviewers) if self.roles.is_valid() else {}
        typed = {"question": self["question"].value(), "options": options, "reviewers": reviewers}
        return {name: value for name, value in self.cleaned_data.items() if value != ""} | typed

    @cached_property
    def strategies(self) -> list[Choice]:
        """The default first, then the others that are ready."""
        choices = [self._strategy(plugin) for plugin in self.registry.all(Strategy).values()]
        return sorted(choices, key=lambda c: (c.value != self.defaults["strategy"], bool(c.needs)))

    def _strategy(self, plugin: Strategy) -> Choice:
        name, is_copied = plugin.name, plugin.name == self.initial["strategy"]
        options = SchemaForm(
            plugin.all_options().model_json_schema(),
            self.data,
            prefix=f"option-{name}",
            initial=self.initial.get("options", {}) if is_copied else {},
        )
        checked = name == (self["strategy"].value() or self.defaults["strategy"])
        return Choice(
            name, plugin.label(), checked, plugin.description(), plugin.needs(), options=options
        )

    @property
    def depths(self) -> list[Choice]:
        chosen = self["depth"].value() or self.defaults["depth"]
        return [
            Choice(depth, depth.capitalize(), depth == chosen, f"{PURPOSES[depth]} {forecast}.")
            for depth, forecast in forecasts(self.registry.config).items()
        ]

    @cached_property
    def rivals(self) -> list[Choice]:
        ready = (choice for choice in self.strategies if not choice.needs)
        return [Choice(c.value, c.label, self._has("compare_with", c.value)) for c in ready]

    @cached_property
    def web_sources(self) -> list[Choice]:
        return [
            Choice(name, s.label(), self._has("sources", name), s.description(), s.needs())
            for name, s in self.registry.all(Source).items()
            if s.category not in OWN
        ]

    @cached_property
    def server_tools(self) -> list[Choice]:
        return [
            Choice(name, tool.label(), self._has("sources", name), _about(tool))
            for name, tool in self.registry.all(ServerTool).items()
        ]

    @property
    def usual_sources(self) -> list[str]:
        usual = default_sources(self.registry)
        return [choice.label for choice in self.web_sources if choice.value in usual]

    @property
    def own_collections(self) -> list[Choice]:
        return [Choice(str(c.pk), c.name, self._has("collections", c.pk)) for c in self.usable]

    @property
    def gate_choices(self) -> list[Choice]:
        required = self.policy.required_gates
        return [
            Choice(name, label, self._has("gates", name), about, compulsory=name in required)
            for name, (label, about) in GATES.items()
        ]

    @cached_property
    def unfolded(self) -> set[str]:
        """The groups of options that hold an error or something other than the default."""
        unusual = {
            name
            for name in self.fields
            if name in self.errors or (self[name].value() or None) != self.defaults.get(name)
        }
        if any(role["name"].value() or role["people"].value() for role in self.roles):
            unusual.add("gates")
        if any(options.errors or options.has_changed() for options in self._options_sent):
            unusual.add("strategy")
        return {fold for fold, names in FOLDS.items() if unusual.intersection(names)}

    @property
    def chosen(self) -> list[str]:
        """The strategy, and those to compare it with."""
        first = self["strategy"].value() or self.defaults["strategy"]
        return list(dict.fromkeys([first, *(self["compare_with"].value() or [])]))

    @property
    def _options_sent(self) -> list[SchemaForm]:
        options = (c.options for c in self.strategies if c.value == self.chosen[0])
        return [form for form in options if form is not None and form.is_bound]

    def _has(self, name: str, value: object) -> bool:
        return str(value) in map(str, self[name].value() or [])

    def clean(self) -> None:
        if not all(options.is_valid() for options in self._options_sent):
            self.add_error("strategy", "One of the strategy's options is not valid.")
        if self.roles.is_bound and not self.roles.is_valid():
            self.add_error("gates", "A reviewers' role is incomplete.")
        elif len(dict(self._reviewers)) < len(self._reviewers):
            self.add_error("gates", "Two roles have the same name. Rename or clear one.")

    @property
    def _reviewers(self) -> list[tuple[str, list[str]]]:
        roles = self.roles.cleaned_data if self.roles.is_bound else []
        return [(role["name"], role["people"]) for role in roles if role.get("name")]

    def order(self) -> Order:
        given = {
            name: value
            for name, value in self.cleaned_data.items()
            if name in Order.model_fields and value not in (None, "")
        }
        options = next((options.chosen() for options in self._options_sent), {})
        try:
            return Order(**given, options=options, reviewers=dict(self._reviewers))
        except ValidationError as error:
            first = error.errors()[0]
            raise Invalid(explain(first), str(first["loc"][0])) from None
