"""Many quick reports at once, alone or with four sockets on each and somebody browsing."""

import asyncio
import json
import time
from collections import defaultdict
from datetime import datetime

import httpx
from websockets.asyncio.client import connect

from tests.benchmarks.stage import REQUEST

SOCKETS_EACH = 4
STATUSES = "select status, count(*) from reports_report group by status"
LOG_IN = """
from django.test import Client
from reports.models import User
client = Client()
client.force_login(User.objects.get(), "django.contrib.auth.backends.ModelBackend")
print(client.cookies.output(attrs=[], header="").strip())
"""


async def watch(url, headers, delays):
    """An event's delay runs from the time that it carries, or from connecting if that is later."""
    async with connect(url, additional_headers=headers, proxy=None, open_timeout=60) as socket:
        opened, last = time.time(), 0
        async for text in socket:
            message = json.loads(text)
            if "seq" in message:
                assert message["seq"] == (last := last + 1)
                happened = datetime.fromisoformat(message["at"]).timestamp()
                delays.append(time.time() - max(happened, opened))
            if message["type"] in ("done", "failed"):
                return message["type"]


async def browse(client, report_id, delays):
    paths = {
        "API": [
            f"/api/v1/reports/{report_id}",
            "/api/v1/reports",
            "/api/v1/approvals?status=pending",
        ],
        "Pages": ["/", "/reports/", "/inbox/", f"/reports/{report_id}/"],
    }
    while True:
        for name, group in paths.items():
            for path in group:
                started = time.perf_counter()
                (await client.get(path, follow_redirects=True)).raise_for_status()
                delays[name].append(time.perf_counter() - started)
                await asyncio.sleep(0.25)


def credentials(server):
    token = {"Authorization": server.api().headers["Authorization"]}
    return token, {"Cookie": server.command("shell", "-v0", "-c", LOG_IN).stdout.strip()}


async def at_once(server, token, cookie, numbers, watched=False):
    """Return the seconds until all have ended, how they ended, and the delays seen meanwhile."""
    delays, watchers = defaultdict(list), []
    async with httpx.AsyncClient(base_url=server.url, headers=token | cookie, timeout=60) as client:
        started = time.perf_counter()
        for number in numbers:
            order = {"question": f"{REQUEST} (Request {number})", "depth": "quick", "gates": []}
            asked = time.perf_counter()
            filed = await client.post("/api/v1/reports", json=order)
            delays["Filing"].append(time.perf_counter() - asked)
            report_id = filed.raise_for_status().json()["id"]
            url = f"ws://127.0.0.1:{server.port}/ws/reports/{report_id}/"
            watchers += [
                asyncio.create_task(watch(url, token, delays["Events"]))
                for _ in range(SOCKETS_EACH * watched)
            ]
        if watched:
            browsing = asyncio.create_task(browse(client, report_id, delays))
            await asyncio.gather(*watchers)
            assert browsing.cancel(), browsing.exception()
        while (ends := dict(server.query(STATUSES))).keys() - {"done", "failed"}:
            await asyncio.sleep(0.25)
        seconds = time.perf_counter() - started
    return seconds, ends, delays
