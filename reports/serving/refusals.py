"""Answers to requests that never reach a view, or that a view could not answer."""

import sys

from django.conf import settings
from django.core.exceptions import DisallowedHost, RequestDataTooBig, TooManyFilesSent
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string

from reports.database.threads import DATABASE_AWAY

UNAVAILABLE = "Footnote cannot use its database just now. Saved work is safe. Try again shortly."
FAULT = "The fault is Footnote's. The server's log has the cause."
RETRY_AFTER = {"Retry-After": "10"}
PAGES = {500: "500.html", 503: "503.html"}


def refusal(path: str, advice: str, status: int) -> HttpResponse:
    headers = RETRY_AFTER if status == 503 else {}
    if path.startswith("/api/") or path.rstrip("/") == "/mcp":
        return JsonResponse({"detail": advice, "field": None}, status=status, headers=headers)
    page = render_to_string(PAGES.get(status, "400.html"), {"advice": advice})
    return HttpResponse(page, status=status, headers=headers)


def server_error(request: HttpRequest) -> HttpResponse:
    """Django calls this while it handles the exception, whether a view or middleware raised it."""
    if isinstance(sys.exception(), DATABASE_AWAY):
        return refusal(request.path, UNAVAILABLE, 503)
    return refusal(request.path, FAULT, 500)


def too_much_text() -> str:
    megabytes = settings.DATA_UPLOAD_MAX_MEMORY_SIZE / 1_000_000
    return f"The request is larger than {megabytes:g} MB. Upload long text as a file."


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if isinstance(exception, DisallowedHost):
        advice = (
            "Footnote does not answer to this host name. To use it, set FOOTNOTE_URL to the "
            "address in your browser, and start Footnote again."
        )
    elif isinstance(exception, TooManyFilesSent):
        advice = f"Upload up to {settings.DATA_UPLOAD_MAX_NUMBER_FILES} files at a time."
    elif isinstance(exception, RequestDataTooBig):
        advice = too_much_text()
    else:
        advice = "It was malformed or incomplete. Go back, reload the page and try again."
    return refusal(request.path, advice, 400)
