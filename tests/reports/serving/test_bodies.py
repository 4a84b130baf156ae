import json

import pytest
from asgiref.sync import async_to_sync
from hypothesis import given
from hypothesis import settings as examples
from hypothesis import strategies as st

from reports.accounts.tokens import issue
from reports.api.errors import Error
from reports.serving.bodies import PartCutter, limit_bodies

MULTIPART = {"content-type": "multipart/form-data; boundary=edge"}
CHUNK = 10_000


@pytest.fixture(autouse=True)
def small_limits(settings, monkeypatch):
    settings.DATA_UPLOAD_MAX_MEMORY_SIZE = 50_000
    monkeypatch.setenv("FOOTNOTE_MAX_FILE_MB", "0.1")


def upload(*sizes):
    part = b'--edge\r\nContent-Disposition: form-data; name="files"; filename="a.txt"\r\n\r\n'
    return b"".join(part + b"x" * size + b"\r\n" for size in sizes) + b"--edge--\r\n"


def post(body, headers, path="/api/v1/reports"):
    """The status, the reply, and how many bytes the application was given."""
    chunks = [body[start : start + CHUNK] for start in range(0, len(body), CHUNK)]
    sent, taken = [], []

    async def receive():
        return {"type": "http.request", "body": chunks.pop(0), "more_body": bool(chunks)}

    async def send(message):
        sent.append(message)

    async def application(scope, receive, send):
        while chunks:
            taken.append(len((await receive())["body"]))
        await send({"status": 200})

    scope = {"path": path, "headers": [(k.encode(), v.encode()) for k, v in headers.items()]}
    async_to_sync(limit_bodies(application))(scope, receive, send)
    return sent[0]["status"], sent[-1].get("body", b"").decode(), sum(taken)


def test_a_declared_oversize_body_is_not_read_at_all():
    status, reply, taken = post(b"x" * 60_000, {"content-length": "60000"})
    assert (status, taken) == (413, 0)
    assert reply.startswith('{"detail": "The request is larger than 0.05 MB')
    assert json.loads(reply).keys() == Error.model_fields.keys()


def test_an_undeclared_body_is_cut_off_at_the_limit():
    assert post(b"x" * 50_000, {})[0] == 200
    status, page, taken = post(b"x" * 500_000, {}, path="/")
    assert (status, taken) == (413, 50_000)
    assert "<h1>" in page


@pytest.mark.django_db(transaction=True)
def test_only_the_start_of_an_oversize_file_is_passed_on(owner):
    headers = MULTIPART | {"authorization": f"Bearer {issue(owner)}"}
    assert post(upload(*[100_000] * 20), headers)[0] == 200
    status, _, taken = post(upload(10, 2_000_000, 10), headers)
    assert status == 200
    assert 0.1 * 2**20 < taken < 130_000
    assert post(upload(10), headers | {"content-length": str(10**12)})[::2] == (413, 0)


@pytest.mark.django_db(transaction=True)
def test_only_a_known_user_may_send_a_large_upload(client, owner, settings):
    client.force_login(owner)
    name = settings.SESSION_COOKIE_NAME
    body = upload(90_000)
    assert post(body, MULTIPART | {"cookie": f"{name}={client.cookies[name].value}"})[0] == 200
    for stranger in ({}, {"cookie": f"{name}=madeupsession"}, {"authorization": "Bearer guess"}):
        status, _, taken = post(body, MULTIPART | stranger)
        assert status == 401
        assert taken <= 50_000


@examples(max_examples=60)
@given(st.lists(st.lists(st.sampled_from([b"x", b"\r\n", b"--", b"e", b"\r\n--e"])).map(b"".join)))
def test_parts_are_cut_alike_however_the_body_arrives(chunks):
    cutter = PartCutter(b"e")
    cutter.limit = 3
    passed = [*(cutter.feed(chunk, False) for chunk in chunks), cutter.feed(b"", True)]
    parts = b"".join(chunks).split(cutter.mark)
    assert b"".join(passed) == cutter.mark.join(part[:3] for part in parts)
    assert cutter.parts == len(parts) - 1
