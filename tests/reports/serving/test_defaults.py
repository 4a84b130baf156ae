import logging
from types import SimpleNamespace

import pytest
from django.db import OperationalError, connection
from django.test import Client
from django.urls import reverse
from django.views.defaults import server_error

from reports.configuration import logs

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize("page", ["login", "admin:login"])
def test_pages_allow_no_inline_code_and_no_frames(client, page):
    response = client.get(reverse(page))
    assert "default-src 'self'" in response["Content-Security-Policy"]
    assert "unsafe" not in response["Content-Security-Policy"]
    assert response["X-Frame-Options"] == "DENY"


def test_static_files_need_no_collecting_and_are_not_streamed(client):
    response = client.get("/static/admin/css/base.css")
    assert response["Content-Type"].startswith("text/css")
    assert len(response.content) == int(response["Content-Length"])
    again = client.get("/static/admin/css/base.css", headers={"If-None-Match": response["ETag"]})
    assert again.status_code == 304


def test_only_the_health_check_answers_to_any_host(client, settings):
    settings.SECURE_SSL_REDIRECT = True
    assert client.get("/healthz", headers={"Host": "10.1.2.3"}).status_code == 200
    refused = client.get("/", headers={"Host": "elsewhere.example"})
    assert refused.status_code == 400
    assert "FOOTNOTE_URL" in refused.text


def test_the_health_check_fails_with_the_database(client):
    def fail(*args):
        raise OperationalError

    with connection.execute_wrapper(fail):
        assert client.get("/healthz").status_code == 503


def test_error_pages_say_what_to_do_next(client, rf):
    forged = Client(enforce_csrf_checks=True).post(reverse("login"))
    assert forged.status_code == 403
    assert "reload the page" in forged.text
    assert "ask them to share" in client.get("/nowhere/").text
    assert "footnote doctor" in server_error(rf.get("/")).text


def test_the_log_hides_keys_from_the_environment_and_the_settings_page(monkeypatch):
    monkeypatch.setenv("SERPAPI_API_KEY", "from-the-environment")
    monkeypatch.setenv("FOOTNOTE_MAX_WORDS", "not valid")
    logs.conceal({"EXA_API_KEY": "saved/earlier"})
    logs.conceal({"EXA_API_KEY": "saved-later"})
    error = ValueError("?api_key=from-the-environment&other=saved%2Fearlier")
    record = logging.makeLogRecord(
        {"msg": "Sent saved-later", "exc_info": (ValueError, error, None)}
    )
    formatters = [handler.formatter for handler in logging.root.handlers]
    (formatter,) = [f for f in formatters if isinstance(f, logs.RedactingFormatter)]
    assert formatter.format(record).endswith(
        "Sent [redacted]\nValueError: ?api_key=[redacted]&other=[redacted]"
    )


def test_the_health_check_fails_on_a_full_disk(client, monkeypatch):
    monkeypatch.setattr("shutil.disk_usage", lambda folder: SimpleNamespace(free=0))
    response = client.get("/healthz")
    assert (response.status_code, response.text) == (503, "The disk is full.\n")


@pytest.mark.parametrize(("path", "kind"), [("/api/v1/reports", "json"), ("/reports/", "html")])
def test_without_the_database_callers_are_told_to_come_back(path, kind, client, owner):
    def fail(*args):
        raise OperationalError

    client.force_login(owner)
    client.raise_request_exception = False
    with connection.execute_wrapper(fail):
        response = client.get(path, headers={"authorization": "Bearer fn_any"})
    assert (response.status_code, response["Retry-After"]) == (503, "10")
    assert kind in response["Content-Type"]
    assert "Try again" in response.text
