"""Deciding on a draft: editing it, asking for changes, and answering the check."""

from functools import cached_property
from typing import Any

from django import forms

from agents.asking.changes import Changes
from agents.asking.decisions import LONGEST_DRAFT
from agents.paper.draft import by_unique_id
from reports.errors import Invalid
from reports.models import Approval
from reports.pages.forms.decisions import DecisionForm
from reports.pages.forms.fields import Text, box


class DraftForm(DecisionForm):
    """Besides the gate's actions it sends `amend`, `recheck`, and `again` for a failed request."""

    text = Text(
        label="Text",
        required=False,
        help_text="Markdown. A marker such as [P12] cites a passage: keep it with its sentence. "
        "What you change stays as you type it, is checked, and is marked as a reviewer's wording. "
        f"At most {LONGEST_DRAFT:,} characters.",
        widget=box(24, **{"class": "manuscript", "data-longest": LONGEST_DRAFT}),
    )

    undo = forms.Field(required=False, widget=forms.MultipleHiddenInput)

    sources = forms.Field(required=False, widget=forms.MultipleHiddenInput)
    reason = Text(label="Why not?", required=False, help_text="For the history.", widget=box(1))

    def prepare(self) -> None:
        self.initial["text"] = self.payload["text"]
        headings = filter(None, dict.fromkeys(self.payload.get("sections", [])))
        self.headings = {f"section-{index}": heading for index, heading in enumerate(headings)}
        for name, heading in self.headings.items():
            self.fields[name] = Text(label=heading, required=False, widget=box(1))
        revision = self.approval.revision
        claims = by_unique_id(revision.draft.claims if revision else [])
        self.reasons = {}
        for name in (name for name, claim in claims.items() if claim.doubtful):
            self.fields[f"verify-{name}"] = Text(
                label="How do you know that it is right?",
                required=False,
                help_text="Your name and this reason are published with the claim.",
                widget=box(2),
            )
            self.reasons[name] = self[f"verify-{name}"]
        self.undone: list[str] = self["undo"].data or []

    @property
    def section_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in self.headings]

    @property
    def is_edited(self) -> bool:
        return "text" in self.data and "text" in self.changed_data

    @property
    def notes(self) -> dict[str, str]:
        notes = {heading: self[name].data or "" for name, heading in self.headings.items()}
        return {heading: note for heading, note in notes.items() if note.strip()}

    @property
    def verified(self) -> dict[str, str]:
        reasons = {name: self.cleaned_data[field.name] for name, field in self.reasons.items()}
        return {name: reason for name, reason in reasons.items() if reason}

    @cached_property
    def banned(self) -> list[str]:
        """The addresses of the ticked sources."""
        ticked = self["sources"].data or []
        sources = self.approval.report.sources.values_list("number", "url") if ticked else []
        return [url for number, url in sources if str(number) in ticked]

    @cached_property
    def last_request(self) -> Approval | None:
        """The request for changes that this revision answers."""
        before = self.approval.report.approvals.filter(kind=Approval.Kind.DRAFT, action="revise")
        return before.filter(revision__number=self.payload["revision"] - 1).first()

    def decision(self) -> tuple[str, str, Any]:
        action, comment, value = super().decision()
        if action == "ban":
            if not self.banned:
                raise Invalid("Tick the source that is not to be used.", "sources")
            return "revise", comment, value
        if action == "again" and (asked := self.last_request):
            # Open comments are carried anew, and a ban has held already.
            notes = Changes.model_validate(asked.value).sections
            return (
                "revise",
                f"{asked.comment}\n{comment}".strip(),
                {"sections": notes},
            )
        return action, comment, value

    def value(self, action: str) -> Any:
        if action == "edit":
            if not self.is_edited:
                raise Invalid("The text is as it was. Change it first, or approve it.", "text")
            return self.cleaned_data["text"]
        ban = {"sources": self.banned, "reason": self.cleaned_data["reason"]}
        return {"sections": self.notes} | ban if action in ("revise", "ban") else None

    def unsent(self) -> dict[str, str]:
        amending = "recheck" if self.pressed == "recheck" else "amend"
        unsent = {
            "edit": self.is_edited and "You have edited the text",
            "ban" if self.pressed == "ban" else "revise": (
                self.notes and "You have commented on a section"
            )
            or (
                bool(self.banned or self.cleaned_data["reason"])
                and "You have begun to ban a source"
            ),
            amending: (self.verified and "You have given a reason for a claim")
            or (self.undone and "You have ticked a change to undo"),
        }
        return {action: what for action, what in unsent.items() if isinstance(what, str)}
