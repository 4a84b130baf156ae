"""How fast Footnote is against simweb.py. All figures come from simulated services.

python -m tests.benchmarks.speed [PART]... [--count N]
"""

import argparse
import asyncio
import json
import statistics
import subprocess
import sys
import time
from collections import Counter
from datetime import datetime
from functools import cache

from websockets.sync.client import connect

from agents.paper.draft import Draft
from tests.benchmarks import load
from tests.benchmarks.stage import (
    REQUEST,
    cpu_seconds,
    footnote,
    megabytes,
    peer_seconds,
    timed,
    usage,
)
from tests.support.processes import FOOTNOTE

WAVE = 10

peer = cache(peer_seconds)


def against(seconds, other, whose="the peer's"):
    return f"{seconds:.1f} s" + (f" ({seconds / other:.2f} of {whose})" if other else "")


def size(mb):
    return f"{mb['pss']} MB ({mb['rss']} with shared pages counted for each)"


@cache
def report(question=REQUEST, strategy="hierarchical", depth="quick", **settings):
    """Time one report from its request to its published document."""
    with footnote(**settings) as (server, counts), server.api() as api:
        cpu = cpu_seconds(server.process.pid)
        started, first = time.perf_counter(), None
        order = {"question": question, "strategy": strategy, "depth": depth, "gates": []}
        path = f"/reports/{api.post('/reports', json=order).raise_for_status().json()['id']}"
        headers = {"Authorization": api.headers["Authorization"]}
        with connect(
            f"ws://127.0.0.1:{server.port}/ws{path}/", additional_headers=headers, proxy=None
        ) as socket:
            for message in map(json.loads, socket):
                assert message["type"] != "failed", message
                if message["type"] == "node" and message["data"]["team"] != "runner":
                    first = first or time.perf_counter() - started
                if message["type"] == "done":
                    break
        seconds, cpu = time.perf_counter() - started, cpu_seconds(server.process.pid) - cpu
        steps = [json.loads(line) for line in api.get(f"{path}/trajectory").text.splitlines()]
        ((content,),) = server.query("select content from reports_revision where kind = 'draft'")
        draft, done = Draft.model_validate_json(content), api.get(path).json()
        calls = Counter(step["agent"] for step in steps if step["kind"] == "model")
        facts = (
            f"{len(done['sources'])} pages read, {draft.words} words, {len(draft.claims)} claims, "
            f"{counts()['input_tokens']:,} input tokens, {calls.total()} model calls "
            f"({calls['judge']} judge, {calls['repair']} repair); "
            f"first agent at work after {first:.2f} s; {cpu:.1f} s of CPU"
        )
        return seconds, facts, steps


def critical_path(steps):
    """From the last call backwards, each time the call that ended last before it began."""
    spans = [
        (
            start := datetime.fromisoformat(step["started_at"]).timestamp(),
            start + step["seconds"],
            step,
        )
        for step in steps
        if step["kind"] in ("model", "tool")
    ]
    origin, path, before = min(span[0] for span in spans), [], float("inf")
    while earlier := [span for span in spans if span[1] <= before + 0.02 and span[0] < before]:
        before, end, step = max(earlier, key=lambda span: span[1])
        what = "model call" if step["kind"] == "model" else step["name"]
        path.append(f"  {before - origin:5.1f} to {end - origin:5.1f} s  {step['agent']}: {what}")
    return "\n".join(reversed(path))


def one(depth="quick"):
    seconds, facts, steps = report(depth=depth)
    print(f"One {depth} report: {against(seconds, peer(1))}; {facts}\n{critical_path(steps)}")


def standard():
    one("standard")


def swarm():
    seconds, facts, _ = report(strategy="swarm")
    print(f"swarm: {against(seconds, peer(1))}; {facts}")


def judged():
    seconds, facts, _ = report(FOOTNOTE_JUDGE_ALL="true")
    print(f"Every claim judged: {against(seconds, peer(1))}; {facts}")


def long():
    seconds, facts, _ = report(REQUEST.replace("800", "8,000"))
    print(f"8,000 words: {against(seconds, report(depth='quick')[0], 'the time of 800')}; {facts}")


def many(count=50, watched=False):
    with footnote() as (server, counts):
        credentials = load.credentials(server)
        with usage(server.process.pid) as used:
            filing = load.at_once(server, *credentials, range(count), watched)
            seconds, ends, delays = asyncio.run(filing)
        tokens, workers = counts()["input_tokens"], len(server.workers)
    print(
        f"{count} quick reports at once, on {workers} workers: {against(seconds, peer(count))}; "
        f"all processes {size(used['mb'])}; {used['cpu'] / count:.2f} s of CPU each; {ends}; "
        f"{tokens:,} tokens read"
    )
    for name, times in delays.items():
        median, high = (
            statistics.quantiles(times, n=20, method="inclusive")[at] * 1000 for at in (9, 18)
        )
        print(
            f"  {name}: median {median:.0f} ms, 95th percentile {high:.0f} ms, "
            f"longest {max(times) * 1000:.0f} ms, of {len(times)}"
        )


def watched(count=50):
    print(f"With {count * load.SOCKETS_EACH} sockets and a browser:")
    many(count, watched=True)


def memory(count=500):
    """Reports go in waves of ten, and the simulator does not wait: only memory is measured."""
    with footnote("--scale", "0.02") as (server, _):
        credentials, fifth, sizes = load.credentials(server), count // 5, {}
        for end in range(fifth, count + 1, fifth):
            for first in range(end - fifth, end, WAVE):
                numbers = range(first, min(first + WAVE, end))
                _, ends, _ = asyncio.run(load.at_once(server, *credentials, numbers))
            sizes[end] = megabytes(server.process.pid)
        assert "being replaced" not in server.output, server.output
    steps = ", ".join(f"{size(mb)} after {done}" for done, mb in sizes.items())
    print(f"Memory of all processes: {steps}; {ends}")


def lists():
    print("With 10,000 stored reports:", flush=True)
    for module in ("lists", "pages"):
        subprocess.run([sys.executable, "-m", f"tests.benchmarks.{module}"], check=True)


def start():
    def show_help():
        subprocess.run([*FOOTNOTE, "--help"], capture_output=True, check=True)

    print(f"footnote --help: {statistics.median(timed(show_help) for _ in range(3)):.2f} s")
    with footnote() as (server, _):
        times = []
        for _ in range(3):
            server.stop()
            times.append(timed(server.start))
    print(f"A warm footnote start: {statistics.median(times):.1f} s")


def main():
    counted = (many, watched, memory)
    parts = {p.__name__: p for p in (one, standard, *counted, swarm, judged, long, lists, start)}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("parts", nargs="*", metavar="|".join(parts), help="default: all")
    parser.add_argument("--count", type=int, help="reports in many, watched and memory")
    options = parser.parse_args()
    if unknown := set(options.parts) - set(parts):
        parser.error(f"there is no part called {min(unknown)}")
    if options.count is not None and options.count < 5:
        parser.error("give --count at least 5")
    print("These figures come from simulated services.")
    for part in map(parts.get, options.parts or parts):
        part(*([options.count] if options.count and part in counted else []))
        sys.stdout.flush()


if __name__ == "__main__":
    main()
