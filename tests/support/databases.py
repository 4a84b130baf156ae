"""A database of one's own on the PostgreSQL that the suite was given."""

import os
import uuid
from contextlib import contextmanager
from urllib.parse import urlsplit

import psycopg

NO_SERVERS = "Set SUITE_DATABASE_URL and SUITE_REDIS_URL, or run under .ci/with-servers."


def has_servers():
    return bool(os.environ.get("SUITE_DATABASE_URL") and os.environ.get("SUITE_REDIS_URL"))


@contextmanager
def shared_servers():
    """The settings that make processes with different homes one site."""
    url, name = os.environ["SUITE_DATABASE_URL"], f"footnote_{uuid.uuid4().hex}"
    with psycopg.connect(url, autocommit=True) as server:
        server.execute(f"CREATE DATABASE {name}")
        try:
            own = urlsplit(url)._replace(path=f"/{name}").geturl()
            yield {"DATABASE_URL": own, "REDIS_URL": os.environ["SUITE_REDIS_URL"]}
        finally:
            server.execute(f"DROP DATABASE {name} WITH (FORCE)")


@contextmanager
def unreachable(url):
    """The server is the whole suite's, so only this database goes through what a restart does."""
    name = urlsplit(url).path.lstrip("/")
    with psycopg.connect(os.environ["SUITE_DATABASE_URL"], autocommit=True) as server:
        server.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS false")
        cut = "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = %s"
        server.execute(cut, [name])
        try:
            yield
        finally:
            server.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS true")
