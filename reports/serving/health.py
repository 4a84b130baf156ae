"""`/healthz`, for load balancers and start-up scripts."""

import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path

from django.conf import settings
from django.db import Error, connection
from django.http import HttpRequest, HttpResponse

from reports.serving.refusals import RETRY_AFTER

Handler = Callable[[HttpRequest], HttpResponse]

# With less, the next upload or run would fail.
LEAST_FREE_BYTES = 5_000_000


def health_check(get_response: Handler) -> Handler:
    """Middleware rather than a view, since probes come by plain HTTP and with any Host header."""

    def answer(request: HttpRequest) -> HttpResponse:
        if request.path != "/healthz":
            return get_response(request)
        if problem := _with_the_disk() or _with_the_database():
            return HttpResponse(f"{problem}\n", "text/plain", status=503, headers=RETRY_AFTER)
        return HttpResponse("ok\n", "text/plain")

    return answer


def _with_the_database() -> str:
    # Taking a transaction id is a write, which a standby refuses.
    probe = "SELECT 1" if connection.vendor == "sqlite" else "SELECT txid_current()"
    try:
        with connection.cursor() as cursor:
            cursor.execute(probe)
    except Error:
        return "The database does not answer, or takes no writes."
    return ""


def _with_the_disk() -> str:
    folders = {settings.HOME}
    if connection.vendor == "sqlite":
        folders.add(Path(connection.settings_dict["NAME"]).parent)
    try:
        for folder in folders:
            if shutil.disk_usage(folder).free < LEAST_FREE_BYTES:
                return "The disk is full."
            # Free space says nothing of a quota, or of a disk that has turned read-only.
            with tempfile.TemporaryFile(dir=folder, buffering=0) as file:
                file.write(b"ok")
    except OSError as error:
        return f"Nothing can be stored: {error.strerror}."
    return ""
