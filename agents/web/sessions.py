"""The company's proxy and authorities, for libraries that speak through `requests`."""

from typing import Any

import requests
from requests.adapters import HTTPAdapter

from agents.web.network import tls_context
from agents.web.proxies import proxy_for

SILENCE_SECONDS = 10


class _CompanyNetwork(HTTPAdapter):
    def send(self, request: Any, *args: Any, **options: Any) -> requests.Response:
        proxy = proxy_for(request.url)
        options["proxies"] = {"all": proxy.url} if proxy else {}
        options["timeout"] = options.get("timeout") or SILENCE_SECONDS
        return super().send(request, *args, **options)

    def build_connection_pool_key_attributes(self, *args: Any, **kwargs: Any) -> Any:
        host, pool = super().build_connection_pool_key_attributes(*args, **kwargs)
        return host, {**pool, "ssl_context": tls_context()}

    def cert_verify(self, *args: Any, **kwargs: Any) -> None:
        """The context verifies, and has its authorities already."""


def requests_session() -> requests.Session:
    session = requests.Session()
    session.trust_env = False
    for scheme in ("https://", "http://"):
        session.mount(scheme, _CompanyNetwork())
    return session
