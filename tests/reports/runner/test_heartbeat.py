import asyncio
import time
from datetime import timedelta

import pytest
from django.utils import timezone
from filelock import FileLock

from agents.errors import ConfigError
from reports.models import Worker
from reports.runner.heartbeat import Heartbeat, worker_timeout


@pytest.fixture
def others(db):
    Worker.objects.create(pk="beating")
    Worker.objects.create(pk="silent", seen_at=timezone.now() - timedelta(minutes=5))


@pytest.mark.parametrize("value", ["soon", "0", "-5", "nan", "inf", "30s"])
def test_a_bad_timeout_names_its_setting(value, monkeypatch):
    monkeypatch.setenv("FOOTNOTE_WORKER_TIMEOUT", value)
    with pytest.raises(ConfigError, match="FOOTNOTE_WORKER_TIMEOUT is not valid"):
        worker_timeout()


def test_a_silent_worker_counts_as_dead(others):
    assert Heartbeat("me").live_workers() == {"me", "beating"}


def test_a_late_beat_is_not_held_against_a_worker_of_the_same_server(others, settings):
    heartbeat = Heartbeat("me")
    heartbeat.siblings = {"silent"}
    with FileLock(settings.HOME / "workers" / "silent.lock"):
        assert heartbeat.live_workers() == {"me", "beating", "silent"}
    assert heartbeat.live_workers() == heartbeat.live_workers() == {"me", "beating"}


def test_after_an_outage_the_others_get_time_to_speak(others, monkeypatch):
    monkeypatch.setattr("reports.runner.heartbeat.USUAL_TIMEOUT", 10)
    heartbeat, clock = Heartbeat("me"), [time.time() + 300]
    monkeypatch.setattr("reports.runner.heartbeat.time.time", lambda: clock[0])
    judged = []
    for _ in range(4):
        heartbeat.beat()
        judged.append("silent" not in heartbeat.live_workers())
        clock[0] += 5
    assert judged == [False] * 2 + [True] * 2


def test_a_process_whose_runs_cannot_move_falls_silent(transactional_db, monkeypatch):
    monkeypatch.setenv("FOOTNOTE_WORKER_TIMEOUT", "10")
    monkeypatch.setattr("reports.runner.heartbeat.BEATS_PER_TIMEOUT", 1000)
    monkeypatch.setattr("reports.runner.heartbeat.BLOCKED_BEATS", 1)
    heartbeat, beats = Heartbeat("me"), []
    monkeypatch.setattr(heartbeat, "beat", lambda: beats.append(True))

    async def block_and_go_on():
        async with heartbeat.beating(), asyncio.timeout(30):
            before = len(beats)
            time.sleep(0.3)  # noqa: ASYNC251
            assert len(beats) <= before + 2
            while len(beats) < before + 5:
                await asyncio.sleep(0.01)

    asyncio.run(block_and_go_on())
