"""Announcements between processes, on a Redis that the test starts, stops and starts again."""

import os
import shutil
import socket
import subprocess
import sys

import pytest

from reports.live import hub, relay
from reports.models import Event, Report
from tests.reports import staging
from tests.support.processes import eventually

pytestmark = [
    pytest.mark.servers,
    pytest.mark.skipif(not shutil.which("redis-server"), reason="redis-server is not installed"),
]

# Like `footnote worker`, it serves no sockets and announces from a thread of its own.
WORKER = """
import asyncio, sys, time, uuid, django
django.setup()
from reports.live.relay import relaying
from reports import signals

def work(report_id):
    while True:
        signals.drafting.send(None, report_id=report_id, part=0, heading="", text="Streamed")
        signals.progressed.send(None, report_id=report_id)
        time.sleep(0.02)

async def main():
    async with relaying():
        await asyncio.to_thread(work, uuid.UUID(sys.argv[1]))

asyncio.run(main())
"""


class Redis:
    def __init__(self, port, folder):
        self.port, self.folder, self.url = port, folder, f"redis://127.0.0.1:{port}"

    def start(self):
        options = ["--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]
        self.process = subprocess.Popen(
            ["redis-server", *options], cwd=self.folder, stdout=subprocess.DEVNULL
        )
        eventually(self.answers)

    def answers(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0

    def stop(self):
        self.process.kill()
        self.process.wait()


@pytest.fixture
def redis(settings, unused_tcp_port, tmp_path, monkeypatch):
    server = Redis(unused_tcp_port, tmp_path)
    config = {"hosts": [{"address": server.url, "socket_timeout": 30}]}
    layer = {"BACKEND": "channels_redis.core.RedisChannelLayer", "CONFIG": config}
    settings.CHANNEL_LAYERS = {"default": layer}
    monkeypatch.setattr(relay, "RETRY_SECONDS", 0.1)
    server.start()
    yield server
    server.stop()


@pytest.fixture
def report(serve_sockets, owner, redis):
    """A report that another process is writing."""
    report = staging.running(owner)
    environment = os.environ | {
        "DJANGO_SETTINGS_MODULE": "reports.settings",
        "REDIS_URL": redis.url,
    }
    with subprocess.Popen(
        [sys.executable, "-c", WORKER, str(report.pk)], env=environment
    ) as worker:
        yield report
        worker.kill()


def store_silently(report, seq):
    Event.objects.create(report=report, seq=seq, type="note", message="From the worker.")
    Report.objects.update(last_seq=seq)


def test_progress_crosses_processes_and_outlives_an_outage(
    redis, report, serve_sockets, owner, monkeypatch, caplog
):
    sockets = serve_sockets()
    watching = sockets.watch(report, owner)
    assert watching.until(type="draft")[-1]["data"]["text"] == "Streamed"
    store_silently(report, 1)
    watching.until(seq=1)

    redis.stop()
    monkeypatch.setattr(hub, "POLL_SECONDS", 0.05)
    latecomer = sockets.watch(report, owner)
    store_silently(report, 2)
    watching.until(seq=2)
    latecomer.until(seq=2)
    eventually(lambda: "Check REDIS_URL" in caplog.text)

    watching = sockets.watch(report, owner)
    redis.start()
    assert watching.until(type="draft")[-1]["data"]["text"] == "Streamed"
