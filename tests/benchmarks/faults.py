"""What crashes and failing services cost a server with two workers. Model and web are scripted.

    python -m tests.benchmarks.faults [PART]... [--count N]

With SUITE_DATABASE_URL and SUITE_REDIS_URL (see .ci/with-servers) all parts run on PostgreSQL
and Redis; `failover` and `outage` need them. Processes are forked with their libraries imported,
so a kill during start-up meets Footnote's own start and not Python's imports.
"""

import argparse
import itertools
import json
import math
import random
import statistics
import tempfile
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import httpx

from tests.support.databases import NO_SERVERS, has_servers, shared_servers, unreachable
from tests.support.desk import EVERY_GATE, Desk
from tests.support.processes import Server, eventually
from tests.support.troubles import BilledModel, is_writing, make_flaky
from tests.support.web import Web

STRATEGIES = ("hierarchical", "swarm")
OPEN_REPORTS, START_UP_SHARE = 4, 0.15
MODEL_SECONDS, WEB_SECONDS = 0.3, 0.05
HOLDER = "SELECT worker FROM reports_report WHERE status = 'running'"


@contextmanager
def site():
    with ExitStack() as stack:
        model, web = stack.enter_context(BilledModel()), stack.enter_context(Web())
        shared = stack.enter_context(shared_servers()) if has_servers() else {}
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        settings = model.settings | web.settings | shared | {"FOOTNOTE_WORKERS": "2"}
        server = Server(folder / "home", settings)
        yield Desk(stack.enter_context(server)), model, web


def kills(count=100, seed=1, minutes=math.inf):
    """Kill the server again and again, while a user files reports and decides every gate."""
    ends_at = time.monotonic() + minutes * 60
    with site() as (desk, model, web), ThreadPoolExecutor(1) as user:
        model.delay, web.delay = MODEL_SECONDS, WEB_SECONDS
        for strategy in STRATEGIES:
            desk.file(strategy=strategy, **EVERY_GATE)
        desk.finish()
        strategies = "SELECT id, strategy FROM reports_report"
        undisturbed = {name: desk.shapes()[id] for id, name in desk.server.query(strategies)}

        enough = threading.Event()
        working = user.submit(_keep_working, desk, enough)
        try:
            moments, times = _kill_at_random(desk, model, count, random.Random(seed), ends_at)
        finally:
            enough.set()
        working.result()
        with suppress(AssertionError):
            desk.finish(300)

        # Undisturbed runs differ too, by a supervisor's turn, with how fast their pages come.
        shapes, surplus = desk.shapes(), Counter()
        for id, strategy in desk.server.query(strategies):
            surplus += shapes.get(id, Counter()) - undisturbed[strategy]
        in_vain = desk.paid_in_vain(model)
        in_flight = [call for call in model.calls if _lead(call, times) == 0]
        early = [lead for call in in_vain if (lead := _lead(call, times))]
        return {
            "kills": dict(moments),
            "reports": len(shapes) - len(undisturbed),
            "decisions": len(desk.decided),
            "lost": desk.lost(),
            "doubled": desk.doubled(),
            "more than in undisturbed runs": dict(surplus),
            "model calls": len(model.calls),
            "in flight at a kill": len(in_flight),
            "paid twice": len(in_vain),
            "of those, answered before the kill but not yet stored": len(early),
            "longest such lead, s": round(max(early, default=0), 3),
        }


def _keep_working(desk, enough):
    strategies = itertools.cycle(STRATEGIES)
    while not enough.wait(0.25):
        with suppress(httpx.TransportError):
            if desk.unfinished() < OPEN_REPORTS:
                desk.file(strategy=next(strategies), **EVERY_GATE)
            desk.decide_all()


def _kill_at_random(desk, model, count, dice, ends_at):
    server, moments, times, start_up = desk.server, Counter(), [], 0
    for number in range(count):
        # Counting calls, not seconds, spreads the kills over the work on a machine of any speed.
        due, deadline = len(model.calls) + dice.randrange(9), time.monotonic() + 30
        delay, is_early, point = dice.uniform(0, 0.6), dice.random() < START_UP_SHARE, dice.random()
        if is_early and start_up:
            server.start(wait=False)
            time.sleep(point * start_up)
            moments["during start-up"] += 1
        else:
            if number:
                began = time.monotonic()
                server.start()
                start_up = time.monotonic() - began
            while len(model.calls) < due and time.monotonic() < deadline:
                time.sleep(0.01)
            time.sleep(delay)
            moments["with runs active" if desk.statuses()["running"] else "between runs"] += 1
        killed_at = time.monotonic()
        server.kill()
        times.append((killed_at, time.monotonic()))
        if killed_at > ends_at:
            break
    server.start()
    return moments, times


def _lead(call, kills):
    """Seconds from a call's answer to the kill of its caller: 0 if in flight, None if spared."""
    # A request that is on its way at the kill arrives a moment after it.
    killed_at = next((at for at, gone in kills if call.asked_at < gone + 0.1), None)
    return killed_at and max(killed_at - (call.answered_at or killed_at), 0)


def workers(count=10, seed=1):
    """Kill one worker at a time: the seconds until its runs go on, and until it is replaced."""
    dice, resumed, replaced = random.Random(seed), [], []
    with site() as (desk, model, web):
        model.delay, web.delay, server = MODEL_SECONDS, WEB_SECONDS, desk.server
        for strategy in itertools.islice(itertools.cycle(STRATEGIES), count):
            model.hold = is_writing
            report = desk.file(strategy=strategy)
            eventually(lambda: desk.statuses()["running"])
            time.sleep(dice.uniform(0, 2))
            ((holder,),) = server.query(HOLDER)
            (victim,) = (w for w in server.workers if holder in str(w.open_files()))
            began = time.monotonic()
            victim.kill()
            eventually(lambda: server.query(HOLDER) not in ([], [(holder,)]), pause=0.02)  # noqa: B023
            resumed.append(time.monotonic() - began)
            model.release()
            eventually(lambda: len(set(server.workers) - {victim}) == 2, 240)  # noqa: B023
            replaced.append(time.monotonic() - began)
            desk.wait(report)
        figures = {"its run goes on": _spread(resumed), "it is replaced": _spread(replaced)}
        return figures | {"lost": desk.lost(), "doubled": desk.doubled()}


def flaky(count=100, seed=1):
    """Run reports while a fifth of all model, search and page calls fail."""
    with site() as (desk, model, web):
        outcomes = make_flaky(model, 0.2, seed), make_flaky(web, 0.2, seed + 1)
        for strategy in itertools.islice(itertools.cycle(STRATEGIES), count):
            eventually(lambda: desk.unfinished() < 25, 600)
            desk.file(strategy=strategy)
        with suppress(AssertionError):
            desk.finish(600)
        return {
            "runs": count,
            "finished": desk.statuses()["done"],
            "lost": desk.lost(),
            "doubled": desk.doubled(),
            "model calls": dict(outcomes[0]),
            "search and page calls": dict(outcomes[1]),
        }


def cancel(count=20, seed=1):
    """The time from sending a cancel until the model sees the last of the run's calls hang up."""
    with site() as (desk, model, _):
        model.hold, dice, seconds = is_writing, random.Random(seed), []
        for strategy in itertools.islice(itertools.cycle(STRATEGIES), count):
            report = desk.file(strategy=strategy)
            eventually(lambda: model.held)
            time.sleep(dice.uniform(0, 0.5))
            began = time.monotonic()
            desk.post(f"/reports/{report}/cancel")
            eventually(lambda: not any(call.is_open for call in model.calls), pause=0.005)
            seconds.append(time.monotonic() - began)
        return _spread(seconds)


def failover(count=1, seed=1):
    """The time from killing a server until one with another home carries on its run."""
    if not has_servers():
        return {"not measured": NO_SERVERS}
    dice, seconds = random.Random(seed), []
    for _ in range(count):
        with site() as (desk, model, _):
            model.hold, first = is_writing, desk.server
            report = desk.file()
            eventually(lambda: model.held)
            settings = {k: v for k, v in first.environment.items() if k != "FOOTNOTE_HOME"}
            with Server(first.home.with_name("other"), settings) as second:
                time.sleep(dice.uniform(0, 5))
                calls, began = len(model.calls), time.monotonic()
                first.kill()
                model.release()
                eventually(lambda: model.calls[calls:], 120, 0.02)  # noqa: B023
                seconds.append(time.monotonic() - began)
                desk.at(second).wait(report)
    return _spread(seconds)


def outage(count=1, seed=1):
    """The time from PostgreSQL's return, after over a minute away, until a run goes on."""
    if not has_servers():
        return {"not measured": NO_SERVERS}
    dice, seconds, answers = random.Random(seed), [], Counter()
    for _ in range(count):
        with site() as (desk, model, _):
            model.hold = is_writing
            report = desk.file()
            eventually(lambda: model.held)
            with unreachable(desk.server.environment["DATABASE_URL"]):
                ends_at = time.monotonic() + dice.uniform(65, 130)
                model.release()
                answers[desk.api.get("/reports").status_code] += 1
                time.sleep(ends_at - time.monotonic())
                calls = len(model.calls)
            began = time.monotonic()
            eventually(lambda: model.calls[calls:], 200, 0.02)  # noqa: B023
            seconds.append(time.monotonic() - began)
            desk.wait(report)
            assert desk.lost() == desk.doubled() == []
    return _spread(seconds) | {"the API's answers meanwhile": answers}


def _spread(seconds):
    median, longest = round(statistics.median(seconds), 2), round(max(seconds), 2)
    return {"times": len(seconds), "median, s": median, "longest, s": longest}


def main():
    parts = {part.__name__: part for part in (kills, workers, flaky, cancel, failover, outage)}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("parts", nargs="*", metavar="|".join(parts), help="default: all")
    parser.add_argument("--count", type=int, help="kills, runs, cancels, failovers or outages")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--minutes", type=float, default=math.inf, help="stop killing after these")
    options = parser.parse_args()
    if unknown := set(options.parts) - set(parts):
        parser.error(f"there is no part called {min(unknown)}")
    sizes = {"count": options.count} if options.count else {}
    has_failed = False
    for name in options.parts or parts:
        limit = {"minutes": options.minutes} if name == "kills" else {}
        figures = parts[name](seed=options.seed, **sizes, **limit)
        print(name, json.dumps(figures, indent=2), flush=True)
        has_failed |= bool(
            figures.get("doubled") or (name in ("kills", "workers") and figures["lost"])
        )
    raise SystemExit(has_failed)


if __name__ == "__main__":
    main()
