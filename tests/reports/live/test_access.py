import pytest
from django.conf import settings
from django.test import Client
from websockets.exceptions import InvalidStatus

from reports import signals
from reports.live.credentials import is_our_origin
from reports.live.routing import routes
from reports.live.watchers import GONE, LOGGED_OUT
from reports.models import Status, User
from reports.workflow import lifecycle
from tests.reports import staging

# Whether it opens for the owner, the reviewer, an outsider, an administrator and anonymous.
MATRIX = {
    "reports/<uuid:report_id>/": [True, True, False, False, False],
    "inbox/": [True, True, True, True, False],
}


def opens(sockets, path, user=None, **headers):
    try:
        return bool(sockets.open(path, user, **headers).next())
    except InvalidStatus as refusal:
        status = refusal.response.status_code
    assert status == 403
    return False


def cookie_of(user, client=None):
    client = client or Client()
    if user:
        client.force_login(user)
    return f"{settings.SESSION_COOKIE_NAME}={client.session.session_key}"


def test_each_socket_opens_by_the_rights_of_its_user(
    sockets, owner, reviewer, outsider, administrator
):
    assert [str(route.pattern) for route in routes] == [f"ws/{path}" for path in MATRIX]
    report = staging.running(owner, legal=reviewer)
    people, origin = (owner, reviewer, outsider, administrator, None), f"http://{sockets.host}"
    for pattern, expected in MATRIX.items():
        path = pattern.replace("<uuid:report_id>", str(report.pk))
        assert [opens(sockets, path, user) for user in people] == expected
        by_cookie = [opens(sockets, path, cookie=cookie_of(u), origin=origin) for u in people]
        assert by_cookie == expected


def test_a_bad_handshake_is_refused(sockets, owner):
    path, cookie = f"reports/{staging.running(owner).pk}/", cookie_of(owner)
    assert not opens(sockets, path, cookie=cookie)
    assert not opens(sockets, path, cookie=cookie, origin="http://127.0.0.1:1")
    assert not opens(sockets, path, authorization="Bearer wrong")
    for wrong in (f"{path}?after=-1", f"{path}?after=x", f"{path}?after={'9' * 50}", "other/"):
        assert not opens(sockets, wrong, owner)


@pytest.mark.parametrize(
    ("origin", "host", "is_ours"),
    [
        ("https://reports.example", "127.0.0.1:8000", True),
        ("https://localhost:8000", "localhost:8000", True),
        ("http://reports.example", "reports.example", False),
        ("https://reports.example.evil.example", "reports.example", False),
        ("https://rebound.example", "rebound.example", False),
        ("null", "reports.example", False),
        ("", "", False),
    ],
)
def test_an_origin_is_the_public_address_or_a_known_host(origin, host, is_ours, settings):
    settings.PUBLIC_URL = "https://reports.example"
    settings.ALLOWED_HOSTS = ["localhost", "127.0.0.1", "reports.example"]
    assert is_our_origin(origin, host) == is_ours


def test_a_socket_closes_without_another_event_when_its_right_goes(sockets, owner, outsider):
    report, group = staging.running(owner), outsider.groups.create(name="board")

    def deactivate():
        outsider.is_active = False
        outsider.save()

    for take_away, code in [
        (lambda: lifecycle.share(owner, report, []), GONE),
        (lambda: group.user_set.remove(outsider), GONE),
        (lambda: outsider.tokens.all().delete(), LOGGED_OUT),
        (deactivate, LOGGED_OUT),
    ]:
        outsider.groups.add(group)
        lifecycle.share(owner, report, ["board"])
        watching = sockets.watch(report, outsider)
        take_away()
        staging.log(report, "Confidential.")
        assert watching.rest() == ([], code)

    watching = sockets.watch(report, owner)
    lifecycle.delete(owner, report)
    assert watching.rest() == ([], GONE)


def test_logging_out_closes_the_sockets_of_that_session(sockets, owner, client):
    inbox = sockets.open("inbox/", cookie=cookie_of(owner, client), origin=f"http://{sockets.host}")
    inbox.next()
    client.logout()
    assert inbox.rest() == ([], LOGGED_OUT)


def test_a_change_that_nobody_announces_closes_a_socket_too(polling, sockets, owner):
    watching = sockets.watch(staging.running(owner), owner)
    User.objects.update(is_active=False)
    assert watching.rest() == ([], LOGGED_OUT)


def test_a_reviewer_is_sent_nothing_of_the_work_on_private_files(sockets, owner, reviewer):
    report = staging.running(owner, legal=reviewer)
    report.collections.add(owner.collections.create(name="Staff"))
    theirs, own = sockets.watch(report, reviewer), sockets.watch(report, owner)
    signals.drafting.send(None, report_id=report.pk, part=1, heading="Pay", text="Zanzibar")
    own.until(type="draft")
    staging.log(report, "Zanzibar", type="thought")
    staging.end(report, Status.FAILED, "Zanzibar")
    received = theirs.until(type="failed") + theirs.until(type="status")
    assert [message["seq"] for message in received if "seq" in message] == [1, 2]
    assert "Zanzibar" not in str(received)
    assert "Zanzibar" in str(own.until(type="failed"))
