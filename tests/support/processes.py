"""Real Footnote processes, as a user starts them."""

import multiprocessing
import os
import re
import signal
import socket
import sqlite3
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

import httpx
import psutil
import psycopg

FOOTNOTE = [sys.executable, "-c", "from reports.cli import main; main()"]


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def eventually(check, seconds=60, pause=0.1):
    """Return the first true value of `check`."""
    deadline = time.monotonic() + seconds
    while not (value := check()):
        assert time.monotonic() < deadline, f"Still not so after {seconds} s."
        time.sleep(pause)
    return value


def _become_footnote(arguments, environment, home, outputs):
    os.environ.clear()
    os.environ.update(environment)
    os.chdir(home)
    for descriptor, path in enumerate(outputs, 1):
        os.dup2(os.open(path, os.O_WRONLY | os.O_APPEND), descriptor)
    signal.signal(signal.SIGINT, signal.default_int_handler)
    # A daemon may not start workers.
    multiprocessing.current_process().daemon = False
    sys.argv = ["footnote", *arguments]
    from reports.cli import main

    main()


class Forked:
    """Like `Popen`, for a process that starts with its libraries imported: see `preloaded`."""

    def __init__(self, arguments, environment, home, outputs):
        context = multiprocessing.get_context("forkserver")
        context.set_forkserver_preload(["tests.support.preloaded", __name__])
        self._process = context.Process(
            target=_become_footnote, args=(arguments, environment, home, outputs), daemon=True
        )
        self._process.start()
        self.pid, self.kill = self._process.pid, self._process.kill

    @property
    def returncode(self):
        return self._process.exitcode

    def poll(self):
        return self.returncode

    def send_signal(self, how):
        os.kill(self.pid, how)

    def wait(self, timeout):
        self._process.join(timeout)
        if self.returncode is None:
            self.kill()
            raise subprocess.TimeoutExpired("footnote", timeout)
        return self.returncode


class Process:
    """A `footnote worker` with a home of its own, and no setting but those given.

    It is forked with its libraries imported, unless `cold` asks for a new interpreter.
    """

    arguments = ("worker",)

    def __init__(self, home, settings, cold=False):
        home.mkdir(parents=True, exist_ok=True)
        self.cold = cold or "forkserver" not in multiprocessing.get_all_start_methods()
        ours = re.compile(r"FOOTNOTE_|OPENAI_|SEARXNG_|DJANGO_|DATABASE_URL|REDIS_URL|.*_API_KEY")
        inherited = {name: value for name, value in os.environ.items() if not ours.match(name)}
        self.home, self.log, self.process = home, home / "process.log", None
        usual = {"FOOTNOTE_HOME": str(home), "FOOTNOTE_EMBEDDING_MODEL": "off"}
        usual |= {} if cold else {"FOOTNOTE_WORKERS": "1"}
        self.environment = inherited | usual | settings

    def start(self, wait=True):
        self._logged = self.log.stat().st_size if self.log.exists() else 0
        self.process = self.launch(self.arguments, self.log, self.log)
        if wait:
            self.await_ready()
        return self

    def await_ready(self):
        def is_ready():
            assert self.process.poll() is None, self.output
            return b"Press Ctrl-C" in self.log.read_bytes()[self._logged :]

        eventually(is_ready, 240, 0.05)

    @property
    def output(self):
        return self.log.read_text(encoding="utf-8")

    def command(self, *arguments):
        """Run another `footnote` command on the same data."""
        with tempfile.TemporaryDirectory() as folder:
            outputs = Path(folder, "out"), Path(folder, "err")
            code = self.launch(arguments, *outputs).wait(120)
            texts = (path.read_text(encoding="utf-8") for path in outputs)
            return subprocess.CompletedProcess(arguments, code, *texts)

    def launch(self, arguments, stdout, stderr):
        """Start a command on the same data without waiting. Its output is added to two files."""
        arguments = list(map(str, arguments))
        with stdout.open("ab") as out, stderr.open("ab") as err:
            if not self.cold:
                return Forked(arguments, self.environment, self.home, (stdout, stderr))
            return subprocess.Popen(
                [*FOOTNOTE, *arguments], env=self.environment, cwd=self.home, stdout=out, stderr=err
            )

    def query(self, sql):
        """Run a statement on its database, whether or not it is running."""
        url = self.environment.get("DATABASE_URL")
        database = (
            psycopg.connect(url)
            if url
            else sqlite3.connect(self.home / "footnote.sqlite3", timeout=30)
        )
        with closing(database), database:
            cursor = database.execute(sql)
            return cursor.fetchall() if cursor.description else []

    def kill(self, how=None):
        if self.process and self.process.poll() is None:
            self.process.send_signal(how) if how else self.process.kill()
            self.process.wait(30)

    def stop(self):
        self.kill(signal.SIGTERM)

    def __enter__(self):
        try:
            return self.start()
        except BaseException:
            self.kill()
            raise

    def __exit__(self, *error):
        self.kill()


class Server(Process):
    """A `footnote start`."""

    def __init__(self, home, settings, cold=False):
        super().__init__(home, settings, cold)
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.arguments = ("start", "--port", str(self.port), "--no-browser")

    @property
    def workers(self):
        """The processes that hold a worker's lock in its home."""
        return [
            child
            for child in psutil.Process(self.process.pid).children()
            if any("/workers/" in file.path for file in child.open_files())
        ]

    @property
    def first_account_link(self):
        return re.findall(r"one-time link:\s+(\S+)", self.output)[-1]

    def api(self, username="owner"):
        """An HTTP client for the API, as a user who is made if need be."""
        made = self.command("token", username, "--create")
        assert made.returncode == 0, made.stderr
        headers = {"Authorization": f"Bearer {made.stdout.strip()}"}
        return httpx.Client(base_url=f"{self.url}/api/v1", headers=headers, timeout=60)
