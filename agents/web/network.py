"""What every client needs in a company's network: its proxy, its authorities, and plain words
for what goes wrong with them."""

import os
import re
import ssl
from functools import cache
from typing import Any
from urllib.parse import urlsplit

import certifi
import httpx2

from agents.errors import ConfigError, ServiceError
from agents.web.proxies import PAGE_PROXY, Proxy, proxy_for
from agents.web.wire import causes

# Each HTTP library has classes of its own for these, under the same names.
NOT_CONNECTED = {"ConnectError", "ConnectTimeout", "ProxyError"}
TUNNEL_STATUS = re.compile(r"(?:^|connection failed: )([45]\d\d)\b")
# OpenSSL's codes for a wrong date or name, which no further authority would mend.
FAULTS_OF_THE_SERVER = (9, 10, 62, 64)


def client_options(url: str) -> dict[str, Any]:
    """The arguments for an httpx or httpx2 client that is to reach this address."""
    proxy = proxy_for(url)
    return {"verify": tls_context(), "proxy": proxy and proxy.url, "trust_env": False}


@cache
def tls_context() -> ssl.SSLContext:
    """Loading the certificates is slow, so all HTTP clients share them."""
    return new_tls_context()


def new_tls_context() -> ssl.SSLContext:
    """Trusts the system's store, Mozilla's list, SSL_CERT_FILE and SSL_CERT_DIR."""
    context = httpx2.create_ssl_context(trust_env=False)
    # A slim container has no store.
    context.load_verify_locations(certifi.where())
    for folder in filter(None, os.environ.get("SSL_CERT_DIR", "").split(os.pathsep)):
        context.load_verify_locations(capath=folder)
    if file := os.environ.get("SSL_CERT_FILE", "").strip():
        try:
            context.load_verify_locations(file)
        except OSError as error:
            why = "holds none in PEM form" if isinstance(error, ssl.SSLError) else "cannot be read"
            raise ConfigError(
                f"SSL_CERT_FILE must name a file of certificates, but {file} {why}."
            ) from None
    return context


def obstacle(error: BaseException, url: str) -> ServiceError | None:
    """If a certificate or a proxy stopped a call to a service, an error that gives the cure."""
    return obstacle_at(error, urlsplit(url).hostname or "", proxy_for(url))


def obstacle_at(error: BaseException, host: str, proxy: Proxy | None) -> ServiceError | None:
    chain = list(causes(error))
    # Libraries wrap the original in errors of the same class, which lack its details.
    for cause in reversed(chain):
        if isinstance(cause, ssl.SSLCertVerificationError):
            return ServiceError(_distrust(cause, host), fatal=True)
        if type(cause) is ssl.SSLError:
            also = f", and whether {proxy.setting} does" if proxy else ""
            advice = f"Check whether its address needs http or https{also}."
            problem = f"No secure connection could be agreed with {host}."
            return ServiceError(f"{problem} {advice}", fatal=True)
    if proxy is None or not NOT_CONNECTED & {type(cause).__name__ for cause in chain}:
        return None
    if status := next(filter(None, (TUNNEL_STATUS.search(str(cause)) for cause in chain)), None):
        return proxy_refusal(int(status[1]), host, proxy)
    advice = f"Check {proxy.setting}, or list {host} in NO_PROXY."
    return ServiceError(f"The proxy {proxy} could not be reached. {advice}", retry=True)


def proxy_refusal(status: int, host: str, proxy: Proxy) -> ServiceError:
    if status == 407:
        advice = f"Write {proxy.setting} like http://user:password@{proxy}."
        problem = f"The proxy {proxy} wants a valid user and password (HTTP 407)."
        return ServiceError(f"{problem} {advice}", fatal=True)
    advice = f"If {host} is inside your network, list it in NO_PROXY."
    if status >= 500 or status == 429:
        problem = f"The proxy {proxy} could not reach {host} (HTTP {status})."
        return ServiceError(f"{problem} {advice}", retry=True)
    problem = f"The proxy {proxy} refuses {host} (HTTP {status})."
    return ServiceError(f"{problem} Ask its administrator to allow that. {advice}", fatal=True)


def page_proxy_advice(url: str) -> str:
    """For a page that could not be reached directly, where services go through a proxy."""
    try:
        proxy = proxy_for(url)
    except ConfigError:
        return ""
    return f" Pages do not use {proxy.setting}: set {PAGE_PROXY} too." if proxy else ""


def _distrust(error: ssl.SSLCertVerificationError, host: str) -> str:
    why = str(getattr(error, "verify_message", error)).rstrip(".")
    problem = f"For {host}, the certificate is not valid ({why})."
    if getattr(error, "verify_code", None) in FAULTS_OF_THE_SERVER:
        return f"{problem} Check the address and this machine's clock."
    return (
        f"{problem} If your company or its proxy signs certificates, add its authority to the "
        "system's store, or name a PEM file of it in SSL_CERT_FILE."
    )
