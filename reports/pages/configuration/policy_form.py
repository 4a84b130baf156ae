"""The policy page's forms."""

from typing import Any

from django import forms
from django.contrib.auth.models import Group

from reports.models import Policy, RequiredRole
from reports.pages.forms.fields import groups_to_tick, users_to_tick
from reports.workflow.people import People

GATES = {
    "clarify": "Clarify: the run asks when a request is ambiguous",
    "plan": "Plan: the outline and queries are approved before any research",
    "tools": "Tools: each search, page and code run is approved first",
    "draft": "Draft: nothing is published until it is signed off",
    "steps": "Steps: the run pauses before every node, for plugin authors",
}


class PolicyForm(forms.ModelForm):
    required_gates = forms.MultipleChoiceField(
        label="Every report must pass",
        choices=GATES.items(),
        required=False,
        widget=forms.CheckboxSelectMultiple,
    )
    monthly_cost = forms.FloatField(label="US dollars", min_value=0, required=False)

    class Meta:
        model = Policy
        fields = ["required_gates", "allow_self_approval", "monthly_tokens", "monthly_cost"]
        labels = {"monthly_tokens": "Model tokens"}
        help_texts = {"monthly_tokens": ""}


class RequiredRoleForm(forms.ModelForm):
    groups = groups_to_tick("Signed by any member of")
    users = users_to_tick("Signed by any one of")

    class Meta:
        model = RequiredRole
        fields = ["name", "users", "groups"]
        labels = {"name": "Role"}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if not Group.objects.exists():
            del self.fields["groups"]

    def clean(self) -> None:
        super().clean()
        users, groups = (list(self.cleaned_data.get(name, ())) for name in ("users", "groups"))
        if not People(users, groups).members().exists():
            raise forms.ValidationError(
                "Nobody could sign for this role, so no report could be requested. "
                "Choose a person, or a group with active members."
            )


RoleForms = forms.modelformset_factory(
    RequiredRole, RequiredRoleForm, extra=1, can_delete=True, can_delete_extra=False
)
