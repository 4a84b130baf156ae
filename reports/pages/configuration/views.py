"""The settings, policy, letterhead and plugins pages."""

from asgiref.sync import async_to_sync
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from reports.accounts.guards import administrators_only
from reports.configuration.catalogue import PRESETS
from reports.configuration.current import current_registry
from reports.configuration.inventory import inventory, switch
from reports.configuration.letterhead import LARGEST_LOGO, current_letterhead, set_letterhead
from reports.errors import Invalid
from reports.models import Policy, RequiredRole
from reports.operations.diagnosis import Diagnosis
from reports.pages.configuration.letterhead_form import LetterheadForm
from reports.pages.configuration.policy_form import PolicyForm, RoleForms
from reports.pages.configuration.settings_form import SettingsForm

HEADINGS = {
    "broken": "Plugins that did not load",
    "strategy": "Strategies",
    "source": "Sources",
    "exporter": "Exporters",
    "checker": "Checkers",
    "tool": "Tools",
}


@administrators_only
def settings(request: HttpRequest) -> HttpResponse:
    preset = PRESETS.get(request.GET.get("preset", ""))
    form = SettingsForm(request.POST or None, preset.values if preset else {})
    findings = []
    if request.POST.get("action") == "test":
        findings = _try_model(form)
        if request.headers.get("HX-Request"):
            return render(request, "configuration/findings.html", {"findings": findings})
    elif form.is_valid():
        form.save()
        messages.success(request, "The settings are saved. They apply to runs from now on.")
        return redirect("settings")
    context = {"form": form, "presets": PRESETS, "preset": preset, "findings": findings}
    return render(request, "configuration/settings.html", context)


def _try_model(form: SettingsForm) -> list[Diagnosis]:
    from reports.operations.model_trial import try_models

    if not form.is_valid():
        return [Diagnosis(str(f.label), "failed", str(f.errors[0])) for f in form if f.errors]
    if not form.config().has_model:
        return [Diagnosis("Model", "failed", "Type an API key, or the address of a local server.")]
    return async_to_sync(try_models)(form.config())


@administrators_only
def letterhead(request: HttpRequest) -> HttpResponse:
    present = current_letterhead()
    form = LetterheadForm(
        request.POST or None, request.FILES or None, initial={"name": present.name}
    )
    if form.is_valid():
        sent = form.cleaned_data
        logo = (
            sent["logo"].read(LARGEST_LOGO + 1) if sent["logo"] else b"" if sent["remove"] else None
        )
        try:
            set_letterhead(sent["name"], logo)
        except Invalid as error:
            form.add_error(error.field, str(error))
        else:
            messages.success(request, "The letterhead is saved.")
            return redirect("letterhead")
    context, status = {"form": form, "logo": present.logo}, 422 if form.errors else 200
    return render(request, "configuration/letterhead.html", context, status=status)


@administrators_only
def policy(request: HttpRequest) -> HttpResponse:
    form = PolicyForm(request.POST or None, instance=Policy.current(), label_suffix="")
    roles = RoleForms(request.POST or None, queryset=RequiredRole.objects.all(), prefix="roles")
    if form.is_valid() and roles.is_valid():
        with transaction.atomic():
            form.save()
            roles.save()
        messages.success(request, "The policy is saved.")
        return redirect("policy")
    return render(request, "configuration/policy.html", {"form": form, "roles": roles})


@login_required
def plugins(request: HttpRequest) -> HttpResponse:
    states = inventory(current_registry())
    groups = [(title, [s for s in states if s.kind == kind]) for kind, title in HEADINGS.items()]
    return render(request, "configuration/plugins.html", {"groups": groups})


@require_POST
@administrators_only
def switch_plugin(request: HttpRequest) -> HttpResponse:
    key, on = request.POST.get("plugin", ""), request.POST.get("state") == "on"
    try:
        label = switch(current_registry(), key, on)
    except Invalid as error:
        messages.error(request, str(error))
    else:
        effect = "on" if on else "off: nobody can use it until you switch it on again"
        messages.success(request, f"{label} is switched {effect}.")
    return redirect("plugins")
