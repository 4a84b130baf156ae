from contextlib import contextmanager, nullcontext

from tests.support.databases import has_servers, shared_servers
from tests.support.processes import Server


@contextmanager
def serve(home, settings):
    """A running server: on PostgreSQL and Redis where the suite has them, or else on SQLite."""
    with (
        shared_servers() if has_servers() else nullcontext({}) as database,
        Server(home, settings | database) as server,
    ):
        yield server
