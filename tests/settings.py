"""Footnote's settings, kept clear of the developer's own data and keys."""

import atexit
import os
import shutil
import tempfile
from contextlib import chdir

for name in list(os.environ):
    if name.startswith(("FOOTNOTE_", "OPENAI_", "SEARXNG_")) or name.endswith("_API_KEY"):
        del os.environ[name]
# The suite empties its database, so it takes only addresses that were given for testing.
for name in ("DATABASE_URL", "REDIS_URL"):
    os.environ[name] = os.environ.get(f"SUITE_{name}", "")

os.environ["FOOTNOTE_HOME"] = tempfile.mkdtemp(prefix="footnote-test-")
os.environ["FOOTNOTE_SOURCES"] = "searxng,documents"
os.environ["FOOTNOTE_EMBEDDING_MODEL"] = "off"
atexit.register(shutil.rmtree, os.environ["FOOTNOTE_HOME"], ignore_errors=True)

with chdir(os.environ["FOOTNOTE_HOME"]):
    from reports.settings import *  # noqa: F403
    from reports.settings import DATABASES, HOME

if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    # Runs use the database from several threads, which one in memory does not allow.
    DATABASES["default"]["TEST"] = {"NAME": HOME / "test.sqlite3"}
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
