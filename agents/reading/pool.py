"""Processes that parse files, so that a hostile or broken one cannot take the server with it."""

import os
import queue
import subprocess
import sys
import threading
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

from agents.config import SECRET_NAME
from agents.errors import FootnoteError, LimitExceeded, UnreadableFile
from agents.reading.job import Job, receive, send

Reply = dict[str, Any]
Task = tuple[Job, bytes, Future[Reply]]

# -P keeps a folder of documents that happens to be the working directory off the import path.
COMMAND = [sys.executable, "-P", "-m", "agents.reading.worker"]
IDLE_SECONDS = 30


class ReadingProcess:
    """One reading process, started when first needed and again after it has died."""

    def __init__(self) -> None:
        self.process: subprocess.Popen[bytes] | None = None

    def start(self, *arguments: str) -> subprocess.Popen[bytes]:
        if self.process is None or self.process.poll() is not None:
            self.stop()
            self.process = subprocess.Popen(
                [*COMMAND, *arguments],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                env=_environment(),
            )
        return self.process

    def stop(self) -> None:
        process, self.process = self.process, None
        if process:
            process.kill()
            with suppress(OSError), process:  # Closes the pipes and collects the exit status.
                pass

    def run(self, job: Job, data: bytes) -> Reply:
        process, late = self.start(), threading.Event()
        assert process.stdin
        assert process.stdout

        def give_up() -> None:
            late.set()
            process.kill()

        timer = threading.Timer(job.timeout, give_up)
        timer.daemon = True
        timer.start()
        try:
            send(process.stdin, asdict(job), data)
            reply, _ = receive(process.stdout)
        except (OSError, EOFError, ValueError):
            self.stop()
            if late.is_set():
                cause = f"took more than {job.timeout:g} seconds to read"
                raise job.over_limit(cause, job.timeout_setting) from None
            raise job.unreadable(
                "stopped the reader: it is damaged, or needs more memory than "
                "FOOTNOTE_MAX_UNPACKED_MB allows. Save it again or split it into smaller files."
            ) from None
        finally:
            timer.cancel()
        if reply["bloated"] or late.is_set():
            self.stop()
        if "error" in reply:
            raise (LimitExceeded if reply["limit"] else UnreadableFile)(reply["error"])
        return reply


class Pool:
    """A queue served by up to `size` workers. All but `keep` of them leave when idle."""

    def __init__(self, size: int, keep: int = 0) -> None:
        self.size, self.keep = size, keep
        self.tasks: queue.SimpleQueue[Task] = queue.SimpleQueue()
        self.lock = threading.Lock()
        self.threads = self.unfinished = 0

    def submit(self, job: Job, data: bytes) -> Future[Reply]:
        future: Future[Reply] = Future()
        with self.lock:
            self.unfinished += 1
            self.tasks.put((job, data, future))
            self._grow(min(self.unfinished, self.size))
        return future

    def warm_up(self) -> None:
        with self.lock:
            self._grow(self.keep, warm=True)

    def _grow(self, wanted: int, warm: bool = False) -> None:
        while self.threads < wanted:
            # Daemon threads, unlike an executor's, let the server stop in the middle of a file.
            threading.Thread(target=self._serve, args=(warm,), name="reader", daemon=True).start()
            self.threads += 1

    def _serve(self, warm: bool) -> None:
        worker = ReadingProcess()
        if warm:
            with suppress(OSError):  # The first file tries again, and reports the failure.
                worker.start("--warm")
        while True:
            try:
                self._do(worker, *self.tasks.get(timeout=IDLE_SECONDS))
            except queue.Empty:
                with self.lock:
                    if self.threads > max(self.keep, self.unfinished):
                        self.threads -= 1
                        break
        worker.stop()

    def _do(self, worker: ReadingProcess, job: Job, data: bytes, future: Future[Reply]) -> None:
        outcome: Reply | Exception | None = None
        if future.set_running_or_notify_cancel():
            try:
                outcome = worker.run(job, data)
            except OSError as error:
                outcome = FootnoteError(f"No process could be started to read {job.name}: {error}.")
            except Exception as error:
                outcome = error
        # Counted off before the caller wakes, or its next file would start a needless worker.
        with self.lock:
            self.unfinished -= 1
        if isinstance(outcome, Exception):
            future.set_exception(outcome)
        elif outcome is not None:
            future.set_result(outcome)


def _environment() -> dict[str, str]:
    kept = {
        name: value
        for name, value in os.environ.items()
        if not SECRET_NAME.search(name) and not name.endswith("_URL")
    }
    paths = [str(Path(__file__).parents[2]), os.environ.get("PYTHONPATH")]
    return kept | {"PYTHONPATH": os.pathsep.join(filter(None, paths)), "MALLOC_ARENA_MAX": "1"}
