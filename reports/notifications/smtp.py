"""Django's SMTP backend, trusting the same authorities as every other client."""

import ssl
from functools import cached_property

from django.core.mail.backends import smtp

from agents.errors import ConfigError
from agents.web.network import new_tls_context


class EmailBackend(smtp.EmailBackend):
    @cached_property
    def ssl_context(self) -> ssl.SSLContext:
        # The shared context announces HTTP, which a strict mail server refuses.
        try:
            return new_tls_context()
        except ConfigError as error:
            raise OSError(str(error)) from None
