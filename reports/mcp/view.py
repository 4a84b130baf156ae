"""`/mcp` is a Django view, so it has the site's host check, HTTPS and limits like any route."""

from asgiref.sync import async_to_sync
from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.http.request import validate_host
from django.views.decorators.csrf import csrf_exempt

from reports.api.errors import refusal, unknown_caller
from reports.api.http import Bearer, StorableParser
from reports.configuration.environment import host_of


@csrf_exempt
def endpoint(request: HttpRequest) -> HttpResponse:
    if not _is_own(request.headers.get("Origin", settings.PUBLIC_URL)):
        return refusal(403, "A page of another site cannot call this server.")
    if not (user := Bearer()(request)):
        return unknown_caller()
    if request.method != "POST":
        response = refusal(405, "Send MCP messages with POST. The server keeps no sessions.")
        response["Allow"] = "POST"
        return response
    try:
        StorableParser().parse_body(request)
    except (ValueError, RecursionError) as error:
        return refusal(400, f"The body is not valid JSON: {error}.")
    # The SDK takes a second to import, which a site that nobody calls this way never spends.
    from reports.mcp.protocol import answer

    return async_to_sync(answer)(request, user)


def _is_own(origin: str) -> bool:
    try:
        return validate_host(host_of(origin), settings.ALLOWED_HOSTS)
    except ValueError:
        return False
