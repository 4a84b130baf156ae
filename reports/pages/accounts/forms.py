"""The forms of the account pages."""

from typing import Any

from django import forms
from django.contrib.auth import forms as auth
from django.contrib.auth.models import Group

from reports.accounts.guards import ONLY_ANOTHER
from reports.accounts.sso.options import LONGEST_GROUP
from reports.models import Token, User

PASSWORD_HELP = "At least 8 characters, and not a common password. A few words work well."


def lock_address(form: forms.BaseForm) -> None:
    """Single sign-on finds accounts by address, so nobody may give theirs a colleague's."""
    form.fields["email"].disabled = True
    form.fields["email"].help_text = "Set by single sign-on, or by an administrator."


class ShortPasswordHelp(forms.Form):
    """Replaces Django's list of four rules with a line."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for name, field in self.fields.items():
            if "password" in name:
                field.help_text = PASSWORD_HELP if name.endswith("1") else ""


class JoinForm(ShortPasswordHelp, auth.UserCreationForm):
    class Meta:
        model = User
        fields = ["username", "first_name", "last_name", "email"]
        help_texts = {
            "username": "Colleagues type this to ask for your sign-off.",
            "last_name": "Optional. Your name appears on the reports that you sign off.",
            "email": "Optional. For notifications and password resets.",
        }


class NewPasswordForm(ShortPasswordHelp, auth.SetPasswordForm):
    pass


class ChangePasswordForm(ShortPasswordHelp, auth.PasswordChangeForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        del self.fields["old_password"].widget.attrs["autofocus"]


class ResetForm(forms.Form):
    email = forms.EmailField(label="Email address", max_length=254)


class ProfileForm(forms.ModelForm):
    class Meta:
        model = User
        fields = ["first_name", "last_name", "email"]


class TokenForm(forms.ModelForm):
    class Meta:
        model = Token
        fields = ["name"]
        labels = {"name": "What is it for?"}


class GroupsForm(forms.Form):
    groups = forms.ModelMultipleChoiceField(
        Group.objects.order_by("name"), required=False, widget=forms.CheckboxSelectMultiple
    )
    new_groups = forms.CharField(
        required=False,
        help_text="Names set apart by commas, such as legal, technical. "
        "Any member of a group can sign off for it.",
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if not Group.objects.exists():
            del self.fields["groups"]

    def clean_new_groups(self) -> list[str]:
        names = [" ".join(name.split()) for name in self.cleaned_data["new_groups"].split(",")]
        if any(len(name) > LONGEST_GROUP for name in names):
            raise forms.ValidationError(f"A group's name has up to {LONGEST_GROUP} characters.")
        return list(filter(None, names))

    def save_groups(self) -> list[Group]:
        new = [Group.objects.get_or_create(name=n)[0] for n in self.cleaned_data["new_groups"]]
        return [*self.cleaned_data.get("groups", ()), *new]


def _administrator_field() -> forms.BooleanField:
    return forms.BooleanField(
        label="Administrator", required=False, help_text="Manages people, models, keys and policy."
    )


class InviteForm(GroupsForm):
    email = forms.EmailField(label="Email address", max_length=254, required=False)
    is_administrator = _administrator_field()
    field_order = ["email"]


class PersonForm(GroupsForm, forms.ModelForm):
    is_superuser = _administrator_field()
    monthly_cost = forms.FloatField(
        min_value=0, required=False, help_text="US dollars. Empty: the policy's budget."
    )

    class Meta:
        model = User
        fields = ["first_name", "last_name", "email", "is_superuser"]
        fields += ["monthly_tokens", "monthly_cost"]
        help_texts = {"monthly_tokens": "Empty: the policy's budget."}

    def __init__(self, *args: Any, editor: User, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial["groups"] = list(self.instance.groups.all())
        if self.instance == editor:
            self.fields["is_superuser"].disabled = True
            self.fields["is_superuser"].help_text = ONLY_ANOTHER

    def save(self, commit: bool = True) -> User:
        self.instance.is_staff = self.instance.is_superuser
        person = super().save()
        person.groups.set(self.save_groups())
        return person
