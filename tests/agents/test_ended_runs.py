import gc
from contextvars import copy_context
from weakref import ref

import pytest

from agents.run import current_run
from plugins.sources.searxng import Searxng
from plugins.strategies.digest import Digest


def test_a_pooled_connection_does_not_keep_the_run_that_opened_it(trial):
    kept = []

    class Pooling(Searxng):
        async def search(self, query):
            kept.append((copy_context(), ref(current_run())))
            return await super().search(query)

    trial(Digest, plugins=(Pooling,))
    gc.collect()

    context, run = kept[0]
    assert run() is None
    with pytest.raises(LookupError, match="has ended"):
        context.run(current_run)
