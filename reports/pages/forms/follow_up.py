"""A follow-up question, and the choices that it takes over and may have to change."""

from typing import Any
from uuid import UUID

from django import forms
from django.http import QueryDict

from agents.asking.depth import EFFORTS
from agents.kit.contracts import Source, Strategy
from agents.mcp.specs import PREFIX as MCP
from reports.configuration.mcp_servers import registry_for
from reports.models import Report, User
from reports.pages.forms.fields import Form, Text, box, boxes, everyone, people_field
from reports.workflow.access import usable_collections
from reports.workflow.filing import follow_up_order
from reports.workflow.orders import DOCUMENTS


class QuestionForm(Form):
    question = Text(
        label="Ask a follow-up",
        help_text="It remembers this conversation and starts from this report's evidence.",
        error_messages={"required": "Type a question."},
        widget=box(2, placeholder="And what about…"),
    )


class FollowUpForm(QuestionForm):
    """The form under a report sends the question alone, which leaves all choices as they were."""

    def __init__(self, user: User, report: Report, data: QueryDict | None) -> None:
        registry, order = registry_for(user), follow_up_order(user, report)
        self.order, self.has_choices = order, data is not None and "choices" in data
        self.roles = {
            f"role-{index}": name for index, name in enumerate(order.reviewers or ["reviewer"])
        }
        strategies = {name: plugin.label() for name, plugin in registry.ready(Strategy).items()}
        sources = {n: s.label() for n, s in registry.ready(Source).items() if n != DOCUMENTS}
        collections = {str(one.pk): one.name for one in usable_collections(user)}
        super().__init__(data)
        self.fields["strategy"] = forms.ChoiceField(choices=strategies.items(), required=False)
        depths = [(depth, depth.capitalize()) for depth in EFFORTS]
        self.fields["depth"] = forms.ChoiceField(choices=depths, required=False)
        self.fields["collections"] = boxes("Files", collections)
        if sources:
            self.fields["sources"] = boxes("Other sources", sources)
        for field, role in self.roles.items():
            self.fields[field] = people_field(f"Who signs off as {role}", everyone())
        earlier: dict[str, list[Any]] = {
            "strategy": [order.strategy],
            "depth": [order.depth],
            "collections": list(map(str, order.collections)),
            "sources": order.sources,
            **{field: order.reviewers.get(role, []) for field, role in self.roles.items()},
        }
        self.initial = earlier | {"strategy": order.strategy, "depth": order.depth}
        if data is not None and not self.has_choices:
            # If it is refused, the page shows those earlier choices that can still be made.
            self.data = data.copy()
            for field in self.choices:
                offered = dict(field.field.choices)
                self.data.setlist(field.name, [v for v in earlier[field.name] if v in offered])

    @property
    def choices(self) -> list[Any]:
        return [field for field in self if field.name != "question"]

    def changes(self) -> dict[str, Any]:
        if not self.has_choices:
            return {}
        chosen = self.cleaned_data
        # With nothing ticked, a question about private sources must not go to the web unasked.
        was_private = any(name == DOCUMENTS or name.startswith(MCP) for name in self.order.sources)
        files_only = [DOCUMENTS] if was_private else []
        return {
            "strategy": chosen["strategy"] or self.order.strategy,
            "depth": chosen["depth"] or self.order.depth,
            "collections": list(map(UUID, chosen["collections"])),
            "sources": chosen.get("sources") or files_only,
            "reviewers": {
                role: chosen[field] for field, role in self.roles.items() if chosen[field]
            },
        }
