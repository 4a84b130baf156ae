from typing import Any

from django.http import HttpRequest, HttpResponse
from django.urls import path, re_path
from django.views.decorators.csrf import csrf_exempt
from ninja import Swagger
from ninja.renderers import JSONRenderer
from pydantic_core import to_json

from reports.api import (
    approvals,
    audits,
    collections,
    comments,
    comparisons,
    editions,
    happenings,
    letterhead,
    reports,
    strategies,
    templates,
)
from reports.api.errors import handle_errors, refusal
from reports.api.http import Bearer, StorableParser
from reports.api.openapi import Api


class Renderer(JSONRenderer):
    def render(self, request: HttpRequest, data: Any, *, response_status: int) -> bytes:
        # Django's encoder would cut times to milliseconds, unlike the lists and the command.
        return to_json(data)


class Docs(Swagger):
    template = "api/docs.html"


api = Api(
    title="Footnote API",
    version="1",
    description="Make a token on your account page or with `footnote token USER`, "
    "then choose Authorize.",
    urls_namespace="api",
    auth=Bearer(),
    renderer=Renderer(),
    parser=StorableParser(),
    # Swagger would otherwise send the schema's address to an outside validator.
    docs=Docs({"validatorUrl": None}),
)
handle_errors(api)
for subject in (
    reports,
    audits,
    approvals,
    editions,
    comments,
    happenings,
    strategies,
    collections,
    comparisons,
    templates,
    letterhead,
):
    api.add_router("", subject.router)


@csrf_exempt
def no_route(request: HttpRequest) -> HttpResponse:
    return refusal(
        404, "There is no such route or id. Routes end without a slash; see /api/v1/docs."
    )


urlpatterns = [path("", api.urls), re_path("", no_route)]
