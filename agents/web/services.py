"""One attempt at a call to an outside service, with failures that users can act on."""

import json as jsonlib
import logging
import re
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from http.cookiejar import CookieJar, DefaultCookiePolicy
from typing import Any, Protocol, TypeVar
from urllib.parse import quote, quote_plus
from weakref import ref

import httpx
from pydantic import BaseModel, ValidationError

from agents.errors import ConfigError, ServiceError
from agents.web import network, wire
from agents.web.proxies import proxy_for
from agents.web.shared import for_this_loop

M = TypeVar("M", bound=BaseModel)

MAX_REPLY_MB = 20
CONNECT_SECONDS = 10
MAX_REASON_CHARS = 200
CREDENTIAL = re.compile(r"key|token|secret|password|authorization", re.I)
UNSTORABLE = re.compile(r"[\x00\ud800-\udfff]")


class Meter(Protocol):
    async def count(self) -> None:
        """Wait until a request may be sent, or raise `ServiceError`."""

    async def heed(self, error: ServiceError) -> None: ...


# Weak, since a pooled connection keeps the context that it was made in, and a meter its run.
_meter: ContextVar[ref[Meter] | None] = ContextVar("meter", default=None)


@contextmanager
def metered(meter: Meter) -> Iterator[None]:
    """Have every `call_service` within pass the meter, whichever plugin makes it."""
    token = _meter.set(ref(meter))
    try:
        yield
    finally:
        _meter.reset(token)


@dataclass(frozen=True)
class Service:
    """How to speak of a service in a message."""

    label: str
    setting: str
    address_setting: str
    secrets: tuple[str, ...] = field(repr=False)
    throttles: Mapping[int, float] = field(default_factory=dict)

    @property
    def check_address(self) -> str:
        return f"Check {self.address_setting or 'its address'}."

    def redact(self, text: str) -> str:
        for secret in self.secrets:
            text = text.replace(secret, "[redacted]")
        return text

    def error(self, problem: str, **advice: Any) -> ServiceError:
        return ServiceError(self.redact(f"{self.label} {problem}".strip()), **advice)


@dataclass(frozen=True)
class Reply:
    """What a service answered."""

    service: Service
    status: int
    headers: Mapping[str, str] = field(repr=False)
    body: bytes = field(repr=False)

    @property
    def text(self) -> str:
        return self.body.decode(errors="replace")

    @property
    def retry_after(self) -> float | None:
        named = wire.retry_after(self.headers)
        return self.service.throttles.get(self.status) if named is None else named

    @property
    def reason(self) -> str:
        """The service's own words for a failure, shortened and with no key in them."""
        words = self.service.redact(_reason_in(self._decoded()))
        return " ".join(words.split())[:MAX_REASON_CHARS].rstrip(".")

    def check(self) -> None:
        """Raise the usual error for this status, unless it is a success."""
        if not 200 <= self.status < 300:
            raise self.failure()

    def json(self) -> Any:
        """The body of a successful reply. Null fields are left out, as if never sent."""
        self.check()
        if (value := self._decoded()) is None:
            raise self.malformed()
        return value

    def parse(self, shape: type[M]) -> M:
        """The body of a successful reply as a pydantic model, whose defaults stand in for nulls."""
        if (parsed := self.match(shape)) is None or not 200 <= self.status < 300:
            self.check()
            raise self.malformed()
        return parsed

    def match(self, shape: type[M]) -> M | None:
        """The body as a pydantic model if it has that shape, whatever the status."""
        try:
            return shape.model_validate(self._decoded())
        except ValidationError:
            return None

    def error(
        self,
        problem: str,
        *,
        retry: bool = False,
        retry_after: float | None = None,
        fatal: bool = False,
    ) -> ServiceError:
        """An error to raise, which reads as the service's label and then `problem`."""
        wait = self.retry_after if retry and retry_after is None else retry_after
        return self.service.error(problem, retry=retry, retry_after=wait, fatal=fatal)

    def malformed(self) -> ServiceError:
        said = f" ({reason})" if (reason := self.reason) else ""
        problem = f"sent a reply that is not in its usual form{said}."
        return self.error(f"{problem} {self.service.check_address}")

    def _decoded(self) -> Any:
        try:
            return _tidy(jsonlib.loads(self.text.removeprefix("\ufeff")))
        except (ValueError, RecursionError):
            return None

    def failure(self) -> ServiceError:
        status, setting, check = self.status, self.service.setting, self.service.check_address
        said = f"(HTTP {status}: {reason})" if (reason := self.reason) else f"(HTTP {status})"
        if status == 429 or status in self.service.throttles:
            return self.error(f"is limiting requests {said}. Try again later.", retry=True)
        if wire.is_passing(status):
            return self.error(f"failed {said}. Try again later.", retry=True)
        if status in (401, 403):
            mend = f"Check {setting}." if setting else check
            return self.error(f"refused access {said}. {mend}", fatal=True)
        if status == 402:
            mend = f"Add credit, or change {setting or 'its key'}."
            return self.error(f"is out of credit {said}. {mend}", fatal=True)
        if 300 <= status < 400 or status in (404, 405, 410):
            return self.error(f"does not answer at this address {said}. {check}", fatal=True)
        return self.error(f"rejected the request {said}.")


async def call_service(
    service_label: str,
    method: str,
    url: str,
    *,
    setting: str = "",
    address_setting: str = "",
    params: Mapping[str, Any] | None = None,
    json: Any = None,
    headers: Mapping[str, str] | None = None,
    keep: Collection[int] = (),
    throttles: Mapping[int, float] | None = None,
) -> Reply:
    """Make one attempt, and raise `ServiceError` unless it succeeds.

    `setting` and `address_setting` name the settings that hold the key and the address, for
    messages. Fields of `params` and `json` that are None are not sent. A status in `keep` is
    returned, so that the caller can raise a better `reply.error(...)`; if it does not,
    `reply.parse` raises the usual one. `throttles` gives the statuses with which the service limits
    requests, each with the seconds to leave it alone if it names none. The caller sets the
    deadline, by cancelling.
    """
    params, headers = _tidy(dict(params or {})), headers or {}
    secrets = _secrets(url, params, headers)
    service = Service(service_label, setting, address_setting, secrets, throttles or {})
    if not all(re.fullmatch(r"[ -~]*", value) for value in headers.values()):
        problem = "cannot be sent a line break or a non-ASCII character in a key or header."
        raise service.error(f"{problem} Check {setting or 'its settings'}.", fatal=True)
    if meter := (held := _meter.get()) and held():
        await meter.count()
    try:
        reply = await _send(service, method, url, params, _tidy(json), headers)
    except (httpx.HTTPError, httpx.InvalidURL, ValueError, OSError) as error:
        failure = _unreachable(service, error, url)
    except ConfigError as error:
        failure = service.error(f"could not be reached. {error}", fatal=True)
    else:
        if reply.status in keep or 200 <= reply.status < 300:
            return reply
        failure = reply.failure()
    # The plugin may do without this reply, and so never pass on the wait that it names.
    if meter:
        await meter.heed(failure)
    # Raised out here so that it is not chained to httpx's error, which holds the URL and key.
    raise failure


async def _send(
    service: Service,
    method: str,
    url: str,
    params: Mapping[str, Any],
    json: Any,
    headers: Mapping[str, str],
) -> Reply:
    target = httpx.URL(url)
    if not wire.is_addressable(target):
        raise httpx.InvalidURL("no host, or no such port")
    if params:
        target = target.copy_merge_params(params)
    client = for_this_loop(_client, **network.client_options(url))
    async with client.stream(method, target, json=json, headers=headers) as sent:
        body, whole = await wire.read_body(sent, MAX_REPLY_MB * wire.MB)
    if sent.status_code == 407 and (proxy := proxy_for(url)):
        refusal = network.proxy_refusal(407, target.host, proxy)
        raise service.error(f"could not be reached. {refusal}", fatal=True)
    if not whole:
        raise service.error(f"sent a reply of more than {MAX_REPLY_MB} MB. {service.check_address}")
    return Reply(service, sent.status_code, sent.headers, body)


def _client(**options: Any) -> httpx.AsyncClient:
    logging.getLogger("httpx").addFilter(_hide_credentials)
    return httpx.AsyncClient(
        **options,
        headers=wire.base_headers(),
        cookies=CookieJar(DefaultCookiePolicy(allowed_domains=[])),
        timeout=httpx.Timeout(None, connect=CONNECT_SECONDS),
        limits=httpx.Limits(max_connections=None, max_keepalive_connections=32),
    )


def _hide_credentials(record: logging.LogRecord) -> bool:
    """httpx logs each URL, and with it users' queries and any key that travels there."""
    if isinstance(record.args, tuple):
        record.args = tuple(
            arg.copy_with(query=None, userinfo=b"") if isinstance(arg, httpx.URL) else arg
            for arg in record.args
        )
    return True


def _unreachable(service: Service, error: Exception, url: str) -> ServiceError:
    check = service.check_address
    if isinstance(error, httpx.InvalidURL | httpx.UnsupportedProtocol | ValueError):
        problem = "needs a valid address that starts with http:// or https://."
        return service.error(f"{problem} {check}", fatal=True)
    if stopped := network.obstacle(error, url):
        problem = f"could not be reached. {stopped} {check}"
        return service.error(problem, retry=stopped.retry, fatal=stopped.fatal)
    if isinstance(error, httpx.ConnectError | httpx.ConnectTimeout):
        return service.error(f"could not be reached. {check} Is the network up?", retry=True)
    return service.error("broke off or garbled its reply. Try again later.", retry=True)


def _secrets(url: str, params: Mapping[str, Any], headers: Mapping[str, str]) -> tuple[str, ...]:
    """Each spelling of the credentials in a request, as services repeat them in errors."""
    named = [*params.items(), *headers.items(), *re.findall(r"[?&]([^=&]+)=([^&]+)", url)]
    found = [str(value).rpartition(" ")[2] for name, value in named if CREDENTIAL.search(name)]
    found += re.findall(r"://[^/:]*:([^/]+)@", url)
    forms = {form for s in found if len(s) >= 4 for form in (s, quote(s, safe=""), quote_plus(s))}
    return tuple(sorted(forms, key=len, reverse=True))


def _tidy(value: Any) -> Any:
    """Drop null fields, and the characters that neither UTF-8 nor a database can hold."""
    if isinstance(value, dict):
        return {_tidy(key): _tidy(item) for key, item in value.items() if item is not None}
    if isinstance(value, list | tuple):
        return [_tidy(item) for item in value]
    return UNSTORABLE.sub("", value) if isinstance(value, str) else value


def _reason_in(value: Any) -> str:
    if isinstance(value, dict):
        reasons = (_reason_in(value.get(key)) for key in ("message", "info", "error", "detail"))
        return next(filter(None, reasons), "")
    return value if isinstance(value, str) else ""
