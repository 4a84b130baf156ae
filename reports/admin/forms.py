"""The forms for deciding and reassigning. `reports.workflow.approvals` has the rules."""

import json
from typing import Any

from django import forms

from reports.models import Approval

CONTENT_HELP = {
    "plan": 'To edit: the plan as JSON, or {"approach": INDEX} for another approach.',
    "tools": "To edit: the tool's arguments as JSON.",
    "draft": "To edit: the whole text, in Markdown.",
}


def _text(rows: int, **options: Any) -> forms.CharField:
    widget = forms.Textarea({"rows": rows, "class": "vLargeTextField", "dir": "auto"})
    return forms.CharField(required=False, widget=widget, **options)


class AdminDecisionForm(forms.Form):
    def __init__(self, approval: Approval, actions: list[str], data: Any = None) -> None:
        super().__init__(data)
        self.kind, payload = approval.kind, approval.payload
        choices = [(action, action.capitalize()) for action in actions]
        self.fields["action"] = forms.ChoiceField(choices=choices, widget=forms.RadioSelect)
        self.fields["comment"] = _text(3)
        if "respond" in actions:
            listed = ", ".join(payload.get("choices") or [])
            about = f"To respond: one of {listed}." if listed else "To respond."
            self.fields["answer"] = _text(3, help_text=about)
        if "edit" in actions:
            self.fields["content"] = _text(
                16, initial=_editable(approval), help_text=CONTENT_HELP[self.kind]
            )
        self.headings = payload.get("sections", []) if "revise" in actions else []
        for index, heading in enumerate(self.headings):
            self.fields[f"section_{index}"] = _text(
                1, label=f"Change in “{heading}”", help_text="To revise this section alone."
            )
        if self.kind in (Approval.Kind.TOOLS, Approval.Kind.STEPS):
            self.fields["always"] = forms.BooleanField(
                required=False, label="Approve for the rest of the run"
            )

    def clean(self) -> dict[str, Any]:
        cleaned = self.cleaned_data
        if not self.errors:
            cleaned["value"] = self._value(cleaned)
        return cleaned

    def _value(self, cleaned: dict[str, Any]) -> Any:
        action, edited = cleaned["action"], cleaned.get("content", "")
        if action == "approve" and edited and self._is_edited(edited):
            raise forms.ValidationError(
                "You changed the content, and approving would lose that. Choose Edit, or undo it."
            )
        match action:
            case "approve" if cleaned.get("always"):
                return {"always": True}
            case "respond":
                return cleaned["answer"] or None
            case "revise":
                notes = (cleaned[f"section_{index}"] for index in range(len(self.headings)))
                asked = zip(self.headings, notes, strict=True)
                return {"sections": {heading: note for heading, note in asked if note}}
            case "edit":
                return edited if self.kind == Approval.Kind.DRAFT else _parsed(edited)
        return None

    def _is_edited(self, content: str) -> bool:
        return content.split() != self.fields["content"].initial.split()


class ReassignForm(forms.Form):
    names = forms.CharField(
        label="Reassign to",
        widget=forms.TextInput({"class": "vTextField"}),
        help_text="Usernames and group names, with commas between them.",
    )

    def clean_names(self) -> list[str]:
        return [name for name in self.cleaned_data["names"].split(",") if name.strip()]


def _editable(approval: Approval) -> str:
    payload = approval.payload
    if approval.kind == Approval.Kind.DRAFT:
        return str(payload["text"])
    if approval.kind == Approval.Kind.PLAN:
        shown = {name: payload["plan"][name] for name in ("title", "sections")}
    else:
        shown = payload["arguments"]
    return json.dumps(shown, indent=2, ensure_ascii=False)


def _parsed(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        raise forms.ValidationError({"content": f"This is not valid JSON: {error}."}) from None
