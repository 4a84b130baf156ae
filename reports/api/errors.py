"""Answering every failure as `{detail, field}`."""

from typing import Any

from django.core.exceptions import (
    BadRequest,
    ObjectDoesNotExist,
    RequestDataTooBig,
    SuspiciousOperation,
)
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse, UnreadablePostError
from django.http.multipartparser import MultiPartParserError
from ninja import Field, NinjaAPI
from ninja.errors import AuthenticationError, HttpError, ValidationError
from pydantic import BaseModel

from agents.errors import ConfigError, FootnoteError, LimitExceeded, ServiceError
from reports.errors import status_of

MISSING = "It does not exist, or you may not see it."
# Besides the workflow's refusals. A page shows these beside its form instead.
STATUS_CODES: dict[type[FootnoteError], int] = {
    LimitExceeded: 413,
    ConfigError: 503,
    ServiceError: 503,
}


class Error(BaseModel):
    detail: str = Field(description="What went wrong, and the way out.")
    field: str | None = Field(description="The part of the request that is at fault, if one is.")


def refusal(status: int, detail: str, field: str = "") -> HttpResponse:
    return JsonResponse({"detail": detail, "field": field or None}, status=status)


def unknown_caller() -> HttpResponse:
    response = refusal(
        401,
        "Send a valid token as `Authorization: Bearer TOKEN`. "
        "Make one on your account page, or with `footnote token USER`.",
    )
    response["WWW-Authenticate"] = "Bearer"
    return response


def problems_in(errors: list[tuple[tuple[Any, ...], str]]) -> tuple[str, str]:
    """The detail and the field for invalid input, from the place and message of each error."""
    problems = (
        f"{'.'.join(map(str, place)) or 'The JSON body'}: {message}."
        for place, message in errors[:10]
    )
    return " ".join(problems), "".join(map(str, errors[0][0][:1]))


def handle_errors(api: NinjaAPI) -> None:
    @api.exception_handler(FootnoteError)
    def refused(request: HttpRequest, error: FootnoteError) -> HttpResponse:
        codes = (code for kind, code in STATUS_CODES.items() if isinstance(error, kind))
        return refusal(next(codes, status_of(error)), str(error), getattr(error, "field", ""))

    @api.exception_handler(ValidationError)
    def invalid(request: HttpRequest, error: ValidationError) -> HttpResponse:
        return refusal(422, *problems_in([(_place(e["loc"]), e["msg"]) for e in error.errors]))

    @api.exception_handler(AuthenticationError)
    def unknown(request: HttpRequest, error: AuthenticationError) -> HttpResponse:
        return unknown_caller()

    @api.exception_handler(Http404)
    @api.exception_handler(ObjectDoesNotExist)
    def missing(request: HttpRequest, error: Any) -> HttpResponse:
        return refusal(404, MISSING)

    @api.exception_handler(HttpError)
    def not_json(request: HttpRequest, error: HttpError) -> HttpResponse:
        cause = error.__cause__
        detail = f"The body is not valid JSON: {cause}." if cause else str(error)
        return refusal(error.status_code, detail)

    @api.exception_handler(RequestDataTooBig)
    def too_big(request: HttpRequest, error: RequestDataTooBig) -> HttpResponse:
        return refusal(413, "The body is too large. Upload long text to a collection as a file.")

    def unreadable(request: HttpRequest, error: Any) -> HttpResponse:
        return refusal(400, f"The request cannot be read: {error}")

    for kind in (BadRequest, MultiPartParserError, SuspiciousOperation, UnreadablePostError):
        api.add_exception_handler(kind, unreadable)


def _place(location: tuple[Any, ...]) -> tuple[Any, ...]:
    """Leave out the name of the view's argument, which means nothing to a caller."""
    return location[2:] if location[0] == "body" else location[-1:]
