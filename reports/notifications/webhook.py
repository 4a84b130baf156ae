"""A POST to FOOTNOTE_WEBHOOK_URL, signed as the Standard Webhooks specification says."""

import asyncio
import base64
import hmac
import json
import time

import httpx
from django.conf import settings

from agents.errors import ConfigError
from agents.web.network import client_options, obstacle
from reports.configuration.current import current_config
from reports.models import Notification
from reports.notifications.errors import Outdated, Undelivered
from reports.workflow import access, privacy

DEADLINE = 10.0
ENCODED_SECRET = "whsec_"


def send(notification: Notification) -> None:
    config = current_config()
    url, secret = config.get("FOOTNOTE_WEBHOOK_URL"), config.get("FOOTNOTE_WEBHOOK_SECRET")
    if not url:
        raise Outdated("FOOTNOTE_WEBHOOK_URL is no longer set.")
    if not secret:
        raise Undelivered("Set FOOTNOTE_WEBHOOK_SECRET: webhooks are never sent unsigned.")
    link = settings.PUBLIC_URL + notification.report.get_absolute_url()
    data = notification.data | {"url": link}
    if data.get("error") and not access.may_see_working(None, notification.report):
        data["error"] = privacy.FAILURE
    body = json.dumps(
        {
            "type": notification.event,
            "timestamp": notification.created_at.isoformat(),
            "data": data,
        }
    ).encode()
    message_id, timestamp = str(notification.pk), str(int(time.time()))
    headers = {
        "content-type": "application/json",
        "webhook-id": message_id,
        "webhook-timestamp": timestamp,
        "webhook-signature": signature(secret, message_id, timestamp, body),
    }
    # The address can itself be a secret, so no message repeats it.
    try:
        status = asyncio.run(_post(url, headers, body))
    except TimeoutError:
        message = f"FOOTNOTE_WEBHOOK_URL did not answer within {DEADLINE:g} seconds."
        raise Undelivered(message, unreachable=True) from None
    except ConfigError as error:
        raise Undelivered(str(error), unreachable=True) from None
    except (httpx.HTTPError, httpx.InvalidURL, ValueError) as error:
        message = f"FOOTNOTE_WEBHOOK_URL could not be reached ({type(error).__name__})."
        if isinstance(error, httpx.HTTPError) and (stopped := obstacle(error, url)):
            message = f"{message} {stopped}"
        raise Undelivered(message, unreachable=True) from None
    if not 200 <= status < 300:
        raise Undelivered(f"FOOTNOTE_WEBHOOK_URL answered {status}, and a 2xx was expected.")


def signature(secret: str, message_id: str, timestamp: str, body: bytes) -> str:
    digest = hmac.digest(_key(secret), f"{message_id}.{timestamp}.".encode() + body, "sha256")
    return f"v1,{base64.b64encode(digest).decode()}"


def _key(secret: str) -> bytes:
    if not secret.startswith(ENCODED_SECRET):
        return secret.encode()
    try:
        return base64.b64decode(secret.removeprefix(ENCODED_SECRET) + "==")
    except ValueError:
        raise Undelivered("FOOTNOTE_WEBHOOK_SECRET must be Base64 after whsec_.") from None


async def _post(url: str, headers: dict[str, str], body: bytes) -> int:
    # One deadline for the whole call also ends an answer that trickles. Its body is never read.
    async with (
        asyncio.timeout(DEADLINE),
        httpx.AsyncClient(timeout=None, **client_options(url)) as client,
        client.stream("POST", url, headers=headers, content=body) as response,
    ):
        return response.status_code
