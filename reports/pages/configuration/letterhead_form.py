"""The form for the site's name and logo."""

from django import forms


class LetterheadForm(forms.Form):
    name = forms.CharField(label="The site's name", required=False, label_suffix="")
    remove = forms.BooleanField(label="Remove the logo", required=False, label_suffix="")
    logo = forms.FileField(
        required=False, label_suffix="", help_text="A PNG, JPEG or SVG of up to 1 MB."
    )
