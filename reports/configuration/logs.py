"""Keeping service keys out of the log."""

import logging
import os
from collections.abc import Mapping

_saved: dict[str, str] = {}


def conceal(stored: Mapping[str, str]) -> None:
    """Redact these settings too. A formatter cannot ask the database: it may be what failed."""
    # A key that was replaced may still be in use by a run, so each value keeps its own entry.
    _saved.update({f"{hash(value)}_{name}": value for name, value in stored.items()})


def redact(text: str) -> str:
    from agents.config import Config

    # Not validated, so that a wrong setting cannot silence the log.
    return Config.model_construct(raw={**os.environ, **_saved}).redact(text)


class RedactingFormatter(logging.Formatter):
    def __init__(self) -> None:
        super().__init__("%(asctime)s %(levelname)s %(name)s: %(message)s")

    def format(self, record: logging.LogRecord) -> str:
        return redact(super().format(record))
