"""Reaching the database from an event loop."""

import asyncio
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import ParamSpec, TypeVar

from django.db import InterfaceError, OperationalError, connection

P = ParamSpec("P")
T = TypeVar("T")

# What a database that is restarting or busy raises, and the seconds before each further try.
DATABASE_AWAY = (OperationalError, InterfaceError)
RETRY_WAITS = (0.1, 1, 3)

_threads = ThreadPoolExecutor(4, thread_name_prefix="database")


@contextmanager
def borrowed_connection() -> Iterator[None]:
    """Threads outside Django's request cycle must hand pooled connections back themselves."""
    try:
        yield
    finally:
        if connection.vendor != "sqlite":
            connection.close()


async def in_database(function: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    def call() -> T:
        with borrowed_connection():
            return function(*args, **kwargs)

    return await asyncio.get_running_loop().run_in_executor(_threads, call)


async def persistently(function: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    """`in_database` for work that is safe to repeat, so that a run outlasts a lost connection."""
    for wait in RETRY_WAITS:
        try:
            return await in_database(function, *args, **kwargs)
        except DATABASE_AWAY:
            await asyncio.sleep(wait)
    return await in_database(function, *args, **kwargs)
