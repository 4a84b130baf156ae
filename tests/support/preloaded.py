"""What every Footnote process imports before it reads a setting.

That is most of a start. A fork server imports it once, and each process under test begins there.
"""

import gc
import os
import sys
from importlib import import_module

# LangGraph reads this when it is imported, which Footnote does only after its settings have run.
os.environ["LANGGRAPH_STRICT_MSGPACK"] = "true"

MODULES = """
    agents.api agents.journal.prices agents.pipeline.graph channels.layers dbos django.contrib.admin
    django.core.management.commands.migrate django.db.backends.sqlite3.base django.test environ
    filelock httpx langchain.agents langgraph_swarm platformdirs psycopg psycopg_pool redis.asyncio
    sqlalchemy.dialects.postgresql sqlalchemy.dialects.sqlite uvicorn
"""
for name in MODULES.split():
    import_module(name)
import_module("agents.text.language").load_identifier()
gc.freeze()
assert "reports.settings" not in sys.modules
