"""The first screen: asking a question."""

from typing import Any
from uuid import UUID

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.utils.text import Truncator

from agents.asking.request import DEFAULT_WORDS
from agents.asking.wishes import read_wishes
from agents.asking.wishes.files import safe_file_name
from agents.errors import FootnoteError
from agents.kit.contracts import Strategy
from agents.kit.registry import Registry
from agents.text.language import detect_language
from reports.collections.indexing import index_in_background
from reports.collections.sample import SAMPLE_QUESTION, sample_collection
from reports.configuration.mcp_servers import registry_for
from reports.models import Collection, Report, RequiredRole, Template
from reports.pages.forms.ask import AskForm
from reports.pages.views.collections import store_uploads
from reports.pages.views.shared import REFUSED, UserRequest, refuse, visible_report
from reports.workflow import comparisons, filing
from reports.workflow.access import usable_collections
from reports.workflow.orders import default_sources
from reports.workflow.templates import key_of, usable_templates

# Each is offered when its strategy is ready, and named for it.
EXAMPLES = {
    "hierarchical": "Write an 800-word whitepaper on solid-state batteries. Open with an "
    "executive summary and include recent patents.",
    "swarm": "What does the EU AI Act require of a small software company? "
    "Give three bullet points with references.",
    "digest": "How do heat pumps perform in cold climates?",
}
# The workflow's names for the fields that this form calls something else.
FIELDS = {"options": "strategy", "strategies": "compare_with", "reviewers": "gates"}
UNSENT, MOST_KEPT_CHARS = "unsent_question", 200_000


def ask(request: UserRequest) -> HttpResponse:
    """A form that is sent after its login has expired waits in the session for the next one."""
    if request.method == "POST" and not request.user.is_authenticated:
        typed = request.POST.urlencode()
        if len(typed) <= MOST_KEPT_CHARS:
            request.session[UNSENT] = {"form": typed, "had_files": bool(request.FILES)}
    return _ask(request)


@login_required
def _ask(request: UserRequest) -> HttpResponse:
    registry, status = registry_for(request.user), 200
    if request.method == "POST" and "use" in request.POST:
        sent, refusals = _submitted(request, registry)
        for refusal in refusals:
            messages.error(request, refusal)
        initial = _switched(sent, request.POST["use"])
        form = AskForm(None, user=request.user, registry=registry, initial=initial)
    elif request.method == "POST":
        form, refusals = _submitted(request, registry)
        for refusal in refusals:
            form.add_error("uploads", refusal)
        status = REFUSED
        if form.is_valid():
            try:
                return _file(request, form)
            except FootnoteError as error:
                if field := FIELDS.get(getattr(error, "field", "")):
                    form.add_error(field, str(error))
                else:
                    status = refuse(form, error)
    elif unsent := _unsent(request):
        form = AskForm(unsent, user=request.user, registry=registry, initial={})
    else:
        initial = _initial(request, registry)
        form = AskForm(None, user=request.user, registry=registry, initial=initial)
    ready = registry.ready(Strategy) if default_sources(registry) or form.server_tools else {}
    attached = _attached(request, form["attached"].value())
    context = {
        "form": form,
        "has_model": registry.config.has_model,
        "sample_question": SAMPLE_QUESTION,
        "examples": [(name, text) for name, text in EXAMPLES.items() if name in ready],
        "required_roles": RequiredRole.objects.prefetch_related("users", "groups"),
        "kept_files": attached.files.values_list("name", flat=True) if attached else [],
    }
    return render(request, "pages/ask.html", context, status=status)


def _switched(sent: AskForm, name: str) -> dict[str, Any]:
    """What was typed, less the choices of the template before, with those of this one."""
    typed, before = sent.typed(), _choices_of(sent.chosen_template)
    kept = {field: value for field, value in typed.items() if value != before.get(field)}
    initial = kept | _choices_of(sent.templates.get(name))
    attached = [str(typed["attached"])] if typed.get("attached") else []
    return initial | {"collections": [*initial.get("collections", []), *attached]}


def _choices_of(template: Template | None) -> dict[str, Any]:
    """The length is left out: in its field it would outrank one that the question asks for."""
    if not template:
        return {}
    saved = {
        name: getattr(template, name) for name in ("depth", "sources", "collections", "reviewers")
    }
    return {"template": template.key} | {name: value for name, value in saved.items() if value}


def _unsent(request: UserRequest) -> QueryDict | None:
    kept = request.session.pop(UNSENT, {})
    typed = QueryDict(kept.get("form"))
    if typed.get("asker") != str(request.user.pk):
        return None
    advice = "Attach your files again, and start it." if kept["had_files"] else "Start it now."
    messages.info(request, f"Your login had expired, and your question is kept. {advice}")
    return typed


def _file(request: UserRequest, form: AskForm) -> HttpResponse:
    if len(form.chosen) > 1:
        comparison = comparisons.compare(request.user, form.order(), form.chosen)
        return redirect("comparison", comparison.pk)
    return redirect(filing.file_report(request.user, form.order()))


def _submitted(request: UserRequest, registry: Registry) -> tuple[AskForm, list[str]]:
    data, refusals = with_uploads(request)
    return AskForm(data, user=request.user, registry=registry, initial={}), refusals


def with_uploads(request: UserRequest) -> tuple[QueryDict, list[str]]:
    """The form's data with its uploads as a collection, and why any of them was refused.

    A browser cannot show a file input again, so they are stored before any check.
    """
    data, refusals = request.POST.copy(), []
    if uploads := request.FILES.getlist("uploads"):
        earlier = _attached(request, data.get("attached"))
        collection = earlier or Collection.objects.create(owner=request.user)
        refusals = store_uploads(collection, uploads)
        if names := list(collection.files.order_by("pk").values_list("name", flat=True)):
            if not earlier:
                more = f" and {len(names) - 1} more" if names[1:] else ""
                collection.name = Truncator(names[0]).chars(80) + more
                collection.save(update_fields=["name"])
            data["attached"] = str(collection.pk)
            data.appendlist("collections", str(collection.pk))
        else:
            collection.delete()
    return data, refusals


def _attached(request: UserRequest, text: str | None) -> Collection | None:
    pk = _uuid(text)
    return request.user.collections.filter(pk=pk).first() if pk else None


def _uuid(text: str | None) -> UUID | None:
    try:
        return UUID(text or "")
    except ValueError:
        return None


def _initial(request: UserRequest, registry: Registry) -> dict[str, Any]:
    example = request.GET.get("example")
    if "from" in request.GET:
        if not (pk := _uuid(request.GET["from"])):
            raise Http404
        return _copy_of(request, visible_report(request, pk), registry)
    if template := usable_templates(request.user).get(request.GET.get("template", "")):
        return _choices_of(template)
    if example == "sample":
        collection = sample_collection()
        index_in_background()
        return {"question": SAMPLE_QUESTION, "collections": [collection.pk]}
    if example in EXAMPLES:
        return {"question": EXAMPLES[example], "strategy": example}
    return {"collections": request.GET.getlist("collection")}


def _copy_of(request: UserRequest, report: Report, registry: Registry) -> dict[str, Any]:
    order = filing.order_of(report)
    initial, wishes = order.model_dump(), read_wishes(order.question)
    # A report filed before briefs does not say which of its fields followed from the question.
    implied = {
        "words": wishes.words or DEFAULT_WORDS,
        "language": wishes.language or detect_language(order.question),
        "file_name": safe_file_name(wishes.file_name),
    }
    initial |= {name: None for name, value in implied.items() if initial[name] == value}
    key = key_of(order.template or "")
    initial["template"] = key if key in usable_templates(request.user) else ""
    initial["sources"] = [name for name in order.sources if name != "documents"]
    usable = usable_collections(request.user).filter(pk__in=order.collections).count()
    if "documents" in order.sources and usable < max(1, len(order.collections)):
        messages.warning(
            request,
            "The original used files that you cannot use. Attach your own, or this question "
            "goes to the web sources.",
        )
    if order.strategy not in registry.ready(Strategy):
        messages.warning(request, f"The {order.strategy} strategy is not available. Pick another.")
        del initial["strategy"], initial["options"]
    return initial
