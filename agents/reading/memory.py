"""The cap on a reading process's memory."""

import sys
from contextlib import suppress

from agents.reading.job import MEGABYTE


def cap_memory(megabytes: float | None) -> None:
    if sys.platform != "win32":
        import resource

        _, hard = resource.getrlimit(resource.RLIMIT_AS)
        soft = hard if megabytes is None else int(megabytes * MEGABYTE)
        # Refused where the system has a lower cap already, and by macOS.
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_AS, (soft, hard))
