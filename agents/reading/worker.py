"""The main loop of a reading process: jobs on standard input, replies on standard output."""

import faulthandler
import os
import queue
import signal
import sys
import threading
from contextlib import suppress
from importlib import import_module
from typing import IO, Any

from agents.errors import FootnoteError, LimitExceeded
from agents.reading.job import MEGABYTE, Job, receive, send
from agents.reading.memory import cap_memory
from agents.reading.parse import parse

# Address space for the interpreter and its libraries, on top of what a file may unpack to.
BASE_MEMORY_MB = 400
# Freed memory seldom goes back to the system, so a process that grew past this is replaced.
BLOATED_MB = 120


def main() -> None:
    # Ctrl-C reaches the whole process group, and must not look like a file that crashed us.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    requests, replies = _take_pipes()
    jobs: queue.SimpleQueue[tuple[dict[str, Any], bytes]] = queue.SimpleQueue()

    def listen() -> None:
        # The pipe closes when the server dies, however it dies.
        try:
            while True:
                jobs.put(receive(requests))
        finally:
            os._exit(0)

    threading.Thread(target=listen, daemon=True).start()
    if "--warm" in sys.argv:
        import_module("agents.reading.html.webpage")
        import_module("trafilatura")
    while True:
        send(replies, _answer(*jobs.get()))


def _answer(message: dict[str, Any], data: bytes) -> dict[str, Any]:
    job = Job(**message)
    # This watchdog needs no GIL, so it also ends an orphan that is stuck in native code.
    faulthandler.dump_traceback_later(job.timeout + 5, exit=True)
    try:
        cap_memory(BASE_MEMORY_MB + job.max_unpacked_mb)
        reply = parse(data, job)
    except FootnoteError as error:
        reply = _failure(error)
    except MemoryError:
        reply = _failure(job.over_limit("needs too much memory", "FOOTNOTE_MAX_UNPACKED_MB"))
    except Exception as error:
        cause = f"could not be read ({type(error).__name__}) and may be damaged."
        reply = _failure(job.unreadable(f"{cause} Save or download it again."))
    finally:
        cap_memory(None)
        faulthandler.cancel_dump_traceback_later()
    return reply | {"bloated": _resident_mb() > BLOATED_MB or len(data) > 20 * MEGABYTE}


def _failure(error: FootnoteError) -> dict[str, Any]:
    return {"error": str(error), "limit": isinstance(error, LimitExceeded)}


def _take_pipes() -> tuple[IO[bytes], IO[bytes]]:
    """Move the pipes out of reach of any library that prints."""
    pipes = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(nowhere, 1)
    return pipes


def _resident_mb() -> float:
    """The memory in use, or 0 where the system has no cheap way to tell."""
    with suppress(OSError), open("/proc/self/statm") as status:  # noqa: PTH123
        return int(status.read().split()[1]) * os.sysconf("SC_PAGE_SIZE") / MEGABYTE
    return 0


if __name__ == "__main__":
    main()
