"""Turning the many ways in which chat servers fail into a few that Footnote can act on."""

import json
import re
from collections.abc import Iterator
from typing import Any

import openai

from agents.errors import BadReply, ServiceError
from agents.web.network import obstacle, proxy_refusal
from agents.web.proxies import proxy_for
from agents.web.wire import causes, retry_after

OVERFLOW = re.compile(
    r"context[ _](?:length|size|window)|maximum context|too many tokens"
    r"|(?:prompt|input) is too long|input length|max_seq_len|n_ctx",
    re.I,
)
NO_CREDIT = re.compile(r"insufficient_quota|credit_balance|insufficient credit", re.I)
FILTER = re.compile(
    r"content[ _-]?(?:filter|polic|management|exists risk)|moderation|flagged|data_inspection"
    r"|(?:inappropriate|prohibited|unsafe|sensitive)[ _]content",
    re.I,
)
OUT_OF_ROOM = re.compile(r"could not finish the message", re.I)
# In order: the first that a request used and the server's words name is given up.
FEATURES = {
    "bare_calls": re.compile(r"reasoning_content|thought[_ ]?signature", re.I),
    "chat_tools": re.compile(r"/responses|responses api|tools.{0,80}reasoning.effort", re.I),
    "required": re.compile(r"tool_choice"),
    "tools": re.compile(r"\btools?\b|tool[_ -](?:choice|call|use)|function[_ ]call", re.I),
    "schema": re.compile(r"response_format|json_schema|structured output|grammar", re.I),
    "effort": re.compile(r"reasoning.effort|does not support thinking", re.I),
    "max_tokens": re.compile(r"max_completion_tokens"),
    "temperature": re.compile(r"temperature"),
}
DELAY = re.compile(
    r"(?:retry|try again)[\W_]?(?:delay|after|in)?(?:_seconds)?\W{0,4}(\d+(?:\.\d+)?)\W?(ms|m)?",
    re.I,
)
# Servers quote a wrong key with its middle starred out, which redaction by value would miss.
KEY = re.compile(r"\S*\*{3,}\S*|\b(?:sk|pk|gsk|xai)[-_][\w-]{8,}|\bAIza[\w-]{10,}")
WORDS_KEYS = ("error", "errors", "message", "msg", "detail", "metadata", "raw")


class Rejected(ServiceError):
    """The server turned the request down for a reason that Footnote does not know."""


class Overflow(Rejected):
    """The prompt was longer than the model's window."""


class OutOfRoom(ServiceError):
    """Thinking took all of the output cap."""


class Filtered(BadReply):
    """A content filter refused the prompt, or stopped the reply."""


class UnsupportedFeature(ServiceError):
    """The server does not take a feature that the request used."""

    def __init__(self, message: str, feature: str) -> None:
        super().__init__(message)
        self.feature = feature


def explain(error: Exception, model: str, setting: str, used: set[str]) -> ServiceError | Filtered:
    """`setting` is the one that names the model, and `used` the request's features."""
    if stopped := _obstacle(error):
        message = f"The model's server could not be reached. {stopped}"
        return ServiceError(message, retry=stopped.retry, fatal=stopped.fatal)
    # The SDK's aiohttp transport calls a refused or dropped connection a timeout too.
    if any(isinstance(cause, TimeoutError) for cause in causes(error)):
        advice = "Raise FOOTNOTE_MODEL_TIMEOUT if it is just slow."
        return ServiceError(f"The model {model} did not answer in time. {advice}", retry=True)
    if isinstance(error, openai.APIConnectionError):
        advice = "Check that it is running at OPENAI_BASE_URL."
        return ServiceError(f"The model's server could not be reached. {advice}", retry=True)

    body = getattr(error, "body", None) or (error.args[0] if error.args else "")
    whole = json.dumps(body, default=str, ensure_ascii=False)
    # Some gateways put the error, and its status, inside a 200 reply.
    inner = re.search(r'"code": (\d{3})\b', whole)
    status = getattr(error, "status_code", None) or (int(inner[1]) if inner else 502)
    words = " ".join(dict.fromkeys(_words(body))) or whole
    said = KEY.sub("[redacted]", " ".join(re.sub(r"<[^<>]*>", " ", words).split()))[:400]
    message = f"The model {model} answered {status}: {said.rstrip('.')}."
    wait = retry_after(error.response.headers) if isinstance(error, openai.APIStatusError) else None
    wait = _delay(whole) if wait is None else wait

    if status in (400, 403, 422, 451) and FILTER.search(whole):
        return Filtered(message)
    if status == 401:
        return ServiceError(f"{message} Check OPENAI_API_KEY.", fatal=True)
    if status == 403:
        advice = f"Check that OPENAI_API_KEY may use the model in {setting}, and from this region."
        return ServiceError(f"{message} {advice}", fatal=True)
    if NO_CREDIT.search(whole) or (status == 402 and wait is None):
        advice = "The account is out of credit. Top it up, or change OPENAI_API_KEY."
        return ServiceError(f"{message} {advice}", fatal=True)
    if status == 413 or (status != 429 and OVERFLOW.search(whole)):
        return Overflow(message)
    if OUT_OF_ROOM.search(said):
        return OutOfRoom(message)
    if status in (400, 404, 422, 500, 501):
        for feature, pattern in FEATURES.items():
            if feature in used and pattern.search(said):
                return UnsupportedFeature(message, feature)
    if status in (404, 405) and "responses" in used:
        return UnsupportedFeature(message, "tools")
    if status == 404:
        return ServiceError(f"{message} Check {setting} and OPENAI_BASE_URL.", fatal=True)
    if status in (400, 422):
        return Rejected(message)
    return ServiceError(
        message, retry=status in (402, 408, 409, 429) or status >= 500, retry_after=wait
    )


def _obstacle(error: Exception) -> ServiceError | None:
    if isinstance(error, openai.APIConnectionError):
        return obstacle(error, str(error.request.url))
    if isinstance(error, openai.APIStatusError) and error.status_code == 407:
        proxy = proxy_for(str(url := error.request.url))
        return proxy_refusal(407, url.host, proxy) if proxy else None
    return None


def _words(body: Any) -> Iterator[str]:
    """What an error says, whether its body is text, an object or a list of them."""
    if isinstance(body, dict):
        for key in WORDS_KEYS:
            yield from _words(body.get(key))
    elif isinstance(body, list):
        for item in body:
            yield from _words(item)
    elif isinstance(body, str):
        yield body


def _delay(body: str) -> float | None:
    if not (found := DELAY.search(body)):
        return None
    return float(found[1]) * {"ms": 0.001, "m": 60}.get((found[2] or "").lower(), 1)
