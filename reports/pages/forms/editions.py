"""Correcting, withdrawing and scheduling a published report."""

from django import forms

from agents.asking.decisions import LONGEST_DRAFT
from reports.models import Schedule
from reports.pages.forms.fields import Form, Text, box

NEVER = "never"


class CorrectionForm(Form):
    edition = forms.IntegerField(widget=forms.HiddenInput, required=False)
    text = Text(
        label="Text",
        help_text="Markdown. A marker such as [P12] cites a passage: keep it with its sentence. "
        "What you change stays as you type it, is checked, and is marked as a person's wording.",
        error_messages={"required": "The text is empty. To take a report back, withdraw it."},
        widget=box(22, **{"class": "manuscript", "data-longest": LONGEST_DRAFT}),
    )
    reason = Text(
        label="Reason",
        help_text="It is published with the new edition.",
        error_messages={"required": "Say what is corrected, and why."},
        widget=box(2),
    )


class WithdrawalForm(Form):
    reason = Text(
        label="Reason",
        help_text="Every reader sees it, on the report's pages and in what they download.",
        error_messages={"required": "Say why the report is withdrawn."},
        widget=box(3, autofocus=True),
    )


class ScheduleForm(Form):
    every = forms.ChoiceField(label="Refresh", choices=[(NEVER, "Never"), *Schedule.Every.choices])
    max_tokens = forms.IntegerField(
        label="Most tokens each time", required=False, min_value=1, max_value=10**9
    )
    max_cost = forms.FloatField(
        label="Most US dollars each time",
        required=False,
        min_value=0.0001,
        max_value=10**6,
        help_text="Left blank, the request's own budget holds.",
    )
