"""The form that sends a document to be audited."""

from typing import Any

from django import forms

from agents.kit.contracts import Source
from agents.mcp.source import takes_queries
from reports.configuration.mcp_servers import registry_for
from reports.models import Policy, User
from reports.pages.forms.ask import Choice
from reports.pages.forms.fields import Files, Form, Text, box, everyone, people_field, set_choices
from reports.workflow.access import usable_collections
from reports.workflow.audits import AuditOrder


class AuditForm(Form):
    document = forms.FileField(
        label="The document",
        required=False,
        allow_empty_file=True,
        help_text="Word, PDF, Markdown, HTML, text, or any other format that Footnote reads.",
    )
    text = Text(label="Or paste its text", required=False, strip=False, widget=box(8))
    uploads = Files(
        label="Files to hold it against",
        required=False,
        help_text="They become a collection. One that the document cites is found by its name.",
    )
    collections = forms.MultipleChoiceField(
        required=False,
        error_messages={"invalid_choice": "One of these collections is gone. Choose again."},
    )
    # Plugins are checked by the workflow, which can say why one is missing.
    sources = forms.Field(required=False, widget=forms.SelectMultiple)
    follow_links = forms.BooleanField(
        label="Read the pages that it cites",
        required=False,
        initial=True,
        help_text="Each site sees a request for its page, and none of your text.",
    )
    sign_off = forms.BooleanField(
        label="Sign the audit off before it is published", required=False, initial=True
    )
    reviewers = people_field("Signed by any one of")

    def __init__(self, *args: Any, user: User, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.registry, self.usable = registry_for(user), list(usable_collections(user))
        set_choices(self, "collections", ((c.pk, c.name) for c in self.usable))
        set_choices(self, "reviewers", everyone())
        self.fields["sign_off"].disabled = "draft" in Policy.current().required_gates

    @property
    def own_collections(self) -> list[Choice]:
        chosen = list(map(str, self["collections"].value() or []))
        return [Choice(str(c.pk), c.name, str(c.pk) in chosen) for c in self.usable]

    @property
    def web_sources(self) -> list[Choice]:
        chosen = self["sources"].value() or []
        return [
            Choice(name, source.label(), name in chosen)
            for name, source in self.registry.ready(Source).items()
            if source.category != "documents" and takes_queries(source)
        ]

    def order(self) -> AuditOrder:
        given = self.cleaned_data
        return AuditOrder(
            text=given["text"],
            name=given["document"].name if given["document"] else "",
            sources=given["sources"] or [],
            collections=given["collections"],
            follow_links=given["follow_links"],
            gates=["draft"] if given["sign_off"] else [],
            reviewers={"reviewer": given["reviewers"]} if given["reviewers"] else {},
        )
