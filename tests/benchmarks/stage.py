"""A simulated model and web, and a Footnote with default settings and a cold cache."""

import json
import os
import socket
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx
import psutil

from tests.support.processes import Server, eventually, free_port

REQUEST = "Write an 800-word report on semiconductor development."


@contextmanager
def simulator(*flags):
    """Yield the port of a simweb.py of its own."""
    port = free_port()
    command = [sys.executable, Path(__file__).with_name("simweb.py"), "--port", str(port), *flags]

    def listens():
        with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
            return True

    with subprocess.Popen(command) as process:
        try:
            eventually(listens)
            yield port
        finally:
            process.kill()


def simulated(port):
    return {
        "OPENAI_BASE_URL": f"http://127.0.0.1:{port}/v1",
        "SEARXNG_URL": f"http://127.0.0.1:{port}",
        "FOOTNOTE_SOURCES": "searxng",
        "FOOTNOTE_ALLOW_HOSTS": "127.0.0.1",
    }


@contextmanager
def footnote(*flags, **settings):
    """Yield a server, and a function that returns the simulator's own counts."""
    with (
        simulator(*flags) as port,
        tempfile.TemporaryDirectory() as home,
        Server(Path(home), simulated(port) | settings, cold=True) as server,
    ):
        yield server, lambda: httpx.get(f"http://127.0.0.1:{port}/stats").json()


def family(pid):
    parent = psutil.Process(pid)
    return [parent, *parent.children(recursive=True)]


def megabytes(pid):
    """The memory of a process and all its descendants: `rss` counts a page for each process that
    has it, and `pss` divides it among them, on a system that can tell."""
    total = Counter()
    for process in family(pid):
        with suppress(psutil.Error):
            info = process.memory_full_info()
            total.update(rss=info.rss // 2**20, pss=getattr(info, "pss", info.rss) // 2**20)
    return total


def cpu_seconds(pid):
    """The CPU time that a process and all its descendants have used so far."""
    total = 0
    for process in family(pid):
        with suppress(psutil.Error):
            total += sum(process.cpu_times()[:4])
    return total


@contextmanager
def usage(pid):
    """Yield a dict that ends up with the peak `mb` and the `cpu` seconds of what ran inside."""
    used, over, before = {"mb": megabytes(pid)}, threading.Event(), cpu_seconds(pid)

    def sample():
        while not over.wait(1):
            used["mb"] |= megabytes(pid)

    sampler = threading.Thread(target=sample)
    sampler.start()
    try:
        yield used
    finally:
        over.set()
        sampler.join()
    used["cpu"] = cpu_seconds(pid) - before


def peer_seconds(at_once):
    """Time another tool, if PEER_BENCH names a program for that. See docs/measurements.md."""
    if not (program := os.environ.get("PEER_BENCH")):
        return None
    with simulator() as port:
        line = subprocess.run(
            [program, str(port), str(at_once)], capture_output=True, check=True
        ).stdout
    print(f"Peer, {at_once} at once: {line.decode().strip()}")
    return json.loads(line)["seconds"]


def timed(action):
    started = time.perf_counter()
    action()
    return time.perf_counter() - started
