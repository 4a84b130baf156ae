import pytest

from agents.errors import ConfigError
from reports.configuration import environment


@pytest.mark.parametrize(
    ("given", "meant"),
    [
        ("https://Footnote.example.org/", "https://footnote.example.org"),
        ("https://footnote.example.org:443", "https://footnote.example.org"),
        ("http://[::1]:8080", "http://[::1]:8080"),
        (" ", ""),
    ],
)
def test_public_address_is_spelt_as_browsers_send_it(monkeypatch, given, meant):
    monkeypatch.setenv("FOOTNOTE_URL", given)
    assert environment.public_url() == meant


@pytest.mark.parametrize(
    ("name", "value", "read"),
    [
        ("FOOTNOTE_URL", "footnote.example.org", environment.public_url),
        ("FOOTNOTE_URL", "https://example.org/footnote", environment.public_url),
        ("FOOTNOTE_URL", "https://user:hunter2@example.org", environment.public_url),
        ("DATABASE_URL", "mysql://user:hunter2@host/db", lambda: environment.database(None)),
        ("DATABASE_URL", "postgres://user:hunter2#@host/db", lambda: environment.database(None)),
        ("REDIS_URL", "localhost:6379", environment.redis_url),
        ("EMAIL_URL", "mail://user:hunter2@host", environment.mail),
    ],
)
def test_a_wrong_address_is_named_but_not_repeated(monkeypatch, name, value, read):
    monkeypatch.setenv(name, value)
    with pytest.raises(ConfigError, match=name) as raised:
        read()
    assert "hunter2" not in str(raised.value)


def test_mail_comes_from_one_address(monkeypatch):
    monkeypatch.setenv("EMAIL_URL", "smtp+tls://me%40example.org:p%23ss@mail.example.org:587")
    assert environment.mail() == {
        "EMAIL_BACKEND": "reports.notifications.smtp.EmailBackend",
        "EMAIL_HOST": "mail.example.org",
        "EMAIL_PORT": 587,
        "EMAIL_HOST_USER": "me@example.org",
        "EMAIL_HOST_PASSWORD": "p#ss",
        "EMAIL_USE_TLS": True,
    }


def test_a_home_that_cannot_be_made_names_its_setting(monkeypatch, tmp_path):
    (tmp_path / "file").touch()
    monkeypatch.setenv("FOOTNOTE_HOME", str(tmp_path / "file"))
    with pytest.raises(ConfigError, match="FOOTNOTE_HOME"):
        environment.home()
