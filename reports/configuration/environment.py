"""Reading the settings that Django needs before there is a database."""

import os
import secrets
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from environ import Env
from platformdirs import user_data_path

from agents.errors import ConfigError


def read_dotenv() -> None:
    if Path(".env").is_file():
        try:
            Env.read_env(".env", encoding="utf-8-sig", parse_comments=False)
        except UnicodeDecodeError:
            raise ConfigError("The file .env could not be read. Save it as UTF-8.") from None


def value(name: str) -> str:
    return os.environ.get(name, "").strip()


def home() -> Path:
    path = Path(value("FOOTNOTE_HOME") or user_data_path("footnote", False)).expanduser().resolve()
    try:
        path.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise ConfigError(
            f"The data folder {path} cannot be made: {error.strerror}. "
            "Set FOOTNOTE_HOME to a folder that you can write to."
        ) from None
    return path


def _url(name: str, schemes: tuple[str, ...], example: str) -> str:
    """The message never repeats the value, which may hold a password."""
    url = value(name)
    try:
        parts = urlsplit(url)
        valid = parts.scheme in schemes and ("," in parts.netloc or parts.port != 0)
    except ValueError:
        valid = False
    if url and not valid:
        raise ConfigError(f"{name} is not valid. Write it like {example}")
    return url


def public_url() -> str:
    example = "https://footnote.example.org"
    url = _url("FOOTNOTE_URL", ("http", "https"), example).rstrip("/").lower()
    parts = urlsplit(url)
    if url and (not parts.hostname or parts.username or url != f"{parts.scheme}://{parts.netloc}"):
        raise ConfigError(f"FOOTNOTE_URL must be a host with no path. Write it like {example}")
    return url.removesuffix(":443" if parts.scheme == "https" else ":80")


def host_of(url: str) -> str:
    """The host as `ALLOWED_HOSTS` spells it."""
    host = urlsplit(url).hostname or ""
    return f"[{host}]" if ":" in host else host


def redis_url() -> str:
    return _url("REDIS_URL", ("redis", "rediss", "unix"), "redis://localhost:6379/0")


def database(home: Path) -> dict[str, Any]:
    schemes = ("postgres", "postgresql", "sqlite")
    url = _url("DATABASE_URL", schemes, "postgresql://user:password@localhost:5432/footnote")
    config: dict[str, Any] = (
        dict(Env.db_url_config(url))
        if url
        else {"ENGINE": "django.db.backends.sqlite3", "NAME": home / "footnote.sqlite3"}
    )
    if config["ENGINE"].endswith("sqlite3"):
        config["OPTIONS"] = {
            # Taking the write lock at BEGIN makes writers queue instead of failing halfway.
            "transaction_mode": "IMMEDIATE",
            "timeout": 30,
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL;",
        }
    else:
        config["CONN_HEALTH_CHECKS"] = True
        config["OPTIONS"] = {
            # A worker that stalls inside a transaction must not keep its reports locked.
            "options": "-c idle_in_transaction_session_timeout=20s",
            "connect_timeout": 10,
            # Tells one Footnote process from another, and from other clients.
            "application_name": f"footnote-{secrets.token_hex(4)}",
            # The pool doubles its pause after each failed connection. Giving up early starts it
            # afresh, so it notices within seconds that the database is back.
            "pool": {"min_size": 1, "max_size": 24, "timeout": 8, "reconnect_timeout": 3},
            **config.get("OPTIONS", {}),
        }
    return config


def mail() -> dict[str, Any]:
    """Django's `EMAIL_*` settings, or none if mail is not set up."""
    url = _url("EMAIL_URL", tuple(Env.EMAIL_SCHEMES), "smtp+tls://user:password@example.org:587")
    found = Env.email_url_config(url) if url else {}
    if found.get("EMAIL_BACKEND") == "django.core.mail.backends.smtp.EmailBackend":
        found["EMAIL_BACKEND"] = "reports.notifications.smtp.EmailBackend"
    return {
        name: setting for name, setting in found.items() if name.startswith("EMAIL_") and setting
    }
