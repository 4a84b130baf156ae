import base64
import hashlib
import hmac
import json
import os
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from django.utils import timezone

from reports.models import Notification, Status, Worker
from reports.notifications import delivery, webhook
from reports.runner.workers import deliver_unless_served
from tests.reports import staging
from tests.support.desk import QUESTION, Desk
from tests.support.processes import Server, eventually

KEY = b"a key of some thirty-two bytes.."


class Receiver(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["content-length"]))
        self.server.calls.append((self.headers, body))
        if self.server.status == "trickle":
            with suppress(OSError):
                for byte in b"HTTP/1.1 200 OK\r\nSlow: " + b"x" * 500:
                    self.wfile.write(bytes([byte]))
                    time.sleep(0.02)
            return
        self.send_response_only(self.server.status)
        self.send_header("Location", "/elsewhere")
        self.end_headers()


@pytest.fixture
def receiver(monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Receiver) as server:
        server.calls, server.status = [], 204
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        monkeypatch.setenv("FOOTNOTE_WEBHOOK_URL", f"http://127.0.0.1:{server.server_port}/private")
        monkeypatch.setenv("FOOTNOTE_WEBHOOK_SECRET", f"whsec_{base64.b64encode(KEY).decode()}")
        yield server
        server.shutdown()


def fail(owner):
    staging.end(staging.running(owner), Status.FAILED)


@pytest.mark.parametrize("is_plain", [False, True])
def test_each_call_is_signed_over_id_timestamp_and_body(is_plain, receiver, owner, monkeypatch):
    if is_plain:
        monkeypatch.setenv("FOOTNOTE_WEBHOOK_SECRET", KEY.decode())
    report = staging.publish(staging.running(owner))
    delivery.deliver_due()

    for headers, body in receiver.calls:
        signed = f"{headers['webhook-id']}.{headers['webhook-timestamp']}.{body.decode()}"
        digest = hmac.new(KEY, signed.encode(), hashlib.sha256).digest()
        assert headers["webhook-signature"] == "v1," + base64.b64encode(digest).decode()
    opened, done = (json.loads(body) for _, body in receiver.calls)
    assert (opened["type"], done["type"]) == ("approval.opened", "report.done")
    assert opened["data"]["approval_id"] == report.approvals.get().pk
    assert done["data"]["url"].endswith(f"/reports/{report.pk}/")


@pytest.mark.parametrize("status", [500, 302])
def test_a_failure_is_retried_later_and_later_and_then_given_up(status, receiver, owner):
    receiver.status, waits = status, []
    fail(owner)
    for attempt in range(len(delivery.WAITS) + 1):
        Notification.objects.update(due_at=timezone.now())
        delivery.deliver_due()
        delivery.deliver_due()
        assert len(receiver.calls) == attempt + 1
        waits.append(round((Notification.objects.get().due_at - timezone.now()).total_seconds()))

    assert waits == sorted(waits)
    assert len({headers["webhook-id"] for headers, _ in receiver.calls}) == 1
    notification = Notification.objects.get()
    assert notification.status == Notification.Status.FAILED
    assert f"answered {status}" in notification.error


def test_a_trickling_receiver_meets_the_deadline_once(receiver, owner, monkeypatch, caplog):
    monkeypatch.setattr(webhook, "DEADLINE", 0.3)
    receiver.status = "trickle"
    fail(owner)
    fail(owner)
    delivery.deliver_due()
    untried, tried = Notification.objects.all()
    assert (tried.attempts, untried.attempts) == (1, 0)
    assert "did not answer within" in tried.error
    assert "/private" not in tried.error + caplog.text


def test_nothing_is_sent_unsigned(receiver, owner, monkeypatch):
    monkeypatch.delenv("FOOTNOTE_WEBHOOK_SECRET")
    fail(owner)
    delivery.deliver_due()
    assert not receiver.calls
    assert "FOOTNOTE_WEBHOOK_SECRET" in Notification.objects.get().error


def test_a_command_leaves_delivery_to_a_worker_if_there_is_one(receiver, owner):
    fail(owner)
    Worker.objects.create(pk="beating")
    deliver_unless_served()
    assert not receiver.calls
    Worker.objects.all().delete()
    deliver_unless_served()
    assert len(receiver.calls) == 1


@pytest.mark.sqlite
@pytest.mark.slow
def test_workers_side_by_side_notify_and_judge_once(receiver, model, web, tmp_path):
    hook = {name: os.environ[name] for name in ("FOOTNOTE_WEBHOOK_URL", "FOOTNOTE_WEBHOOK_SECRET")}
    settings = model.settings | web.settings | hook | {"FOOTNOTE_WORKERS": "3"}
    with Server(tmp_path, settings) as server:
        desk, order = Desk(server), {"words": 100, "strategies": ["digest", "swarm"]}
        path = f"/comparisons/{desk.post('/comparisons', question=QUESTION, **order)['id']}"
        sent = "SELECT 1 FROM reports_notification WHERE status = 'sent'"
        eventually(lambda: desk.get(path)["pairs"] and len(server.query(sent)) == 2)
        assert len([p for p in model.prompts if "You compare two reports" in p.text]) == 2
        assert len({headers["webhook-id"] for headers, _ in receiver.calls}) == 2
        assert len(receiver.calls) == 2
        assert receiver.calls[0][1].count(server.url.encode()) == 1

        # Work that a process had taken when it died, as the first release recorded that.
        server.kill()
        server.query("UPDATE reports_notification SET status = 'pending'")
        server.query("UPDATE reports_comparison SET pairs = NULL, judge_at = '2999-01-01 00:00:00'")
        server.start()
        eventually(lambda: desk.get(path)["pairs"] and len(receiver.calls) == 4)
