"""Limits that hold for all the worker processes of a server together.

A limit is an async context manager over state in memory. Where one process keeps that state for
several, each of them enters and leaves the limit there.
"""

from collections.abc import AsyncIterator, Callable
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from functools import wraps
from typing import Any, ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")
Limit = Callable[..., AbstractAsyncContextManager[Any]]

_keeper: Limit | None = None


def keep_limits_with(keeper: Limit) -> None:
    """From now on, `keeper(limit, *args)` stands in for `limit(*args)`."""
    global _keeper
    _keeper = keeper


def common(
    function: Callable[P, AsyncIterator[T]],
) -> Callable[P, AbstractAsyncContextManager[T]]:
    """`asynccontextmanager` for a limit. Its arguments and what it yields must pickle."""
    here = asynccontextmanager(function)

    @wraps(function)
    def limit(*args: P.args, **kwargs: P.kwargs) -> AbstractAsyncContextManager[T]:
        return _keeper(limit, *args, **kwargs) if _keeper else here(*args, **kwargs)

    return limit
