import io
import json
import zipfile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command

from agents.errors import FootnoteError, LimitExceeded, UnreadableFile
from agents.testing import Failure
from agents.testing.judge import by_words, is_check, rulings
from agents.testing.loopback import Response
from reports.accounts.tokens import issue
from reports.api.schemas import report_json
from reports.collections.files import add_file
from reports.errors import Conflict, Invalid, NotAllowed
from reports.models import Report
from reports.workflow import editions, lifecycle, papers
from reports.workflow.amending import amend
from reports.workflow.approvals import decide
from reports.workflow.audits import AuditOrder, file_audit
from tests.agents.audit.samples import commented, word_memo

SHIPS = "The northern harbour handled 412 container ships last year."
PILOTS = "The harbour authority employs 95 pilots and engineers."
DREDGING = "Dredging of the outer channel ended in spring, and deeper vessels now call every week."
RAIL = "The coastal railway carried 3.2 million passengers in its first season."
SEALS = "Seals sleep on the breakwater."


@pytest.fixture
def port(web):
    web.pages = {
        "/port": ("Port review", [SHIPS, PILOTS, DREDGING, "Tugs are moored by the mill. " * 4]),
        "/rail": ("Rail review", [RAIL, "Trains leave the terminus at dawn and at dusk. " * 6]),
    }
    return web.address


@pytest.fixture
def audit(run_queued, owner):
    def audit(text="", content=None, **order):
        report = file_audit(owner, AuditOrder(text=text, **{"gates": []} | order), content)
        run_queued()
        return Report.objects.get(pk=report.pk)

    return audit


def claims(report):
    assert report.error == ""
    return report_json(report, report.owner)["claims"]


def outcomes(report):
    return [claim["outcome"] for claim in claims(report)]


def memo(port):
    return f"""# Memo (P3)

{PILOTS[:-1]} [1]. {SHIPS.replace("412", "480")}[^a] Ferry fares [doubled]({port}/gone) overnight.

{RAIL[:-1]} ([Port, 2020]({port}/port)). {SEALS}

{RAIL[:-1]} [2].

## References

[1] Port review. {port}/port
[2] Rail review. {port}/rail

[^a]: {port}/port
"""


FIVE = ["supported", "contradicted", "unreadable_link", "not_in_source", "no_source", "supported"]


def test_with_no_model_the_five_outcomes_are_told_apart_and_no_word_changes(audit, port, web):
    report = audit(memo(port))

    found = claims(report)
    assert [claim["outcome"] for claim in found] == FIVE
    verdicts = ["supported", "contradicted", "unchecked", "unsupported", "unsupported", "supported"]
    assert [claim["verdict"] for claim in found] == verdicts
    assert found[1]["reason"] == "The source gives “412”, not “480”."
    assert "404" in found[2]["reason"]
    assert found[2]["cites"] == [f"{port}/gone"]
    assert (web.queries, sorted(web.fetched)) == ([], ["/gone", "/port", "/rail"])
    for format in ("txt", "md", "html"):
        text = papers.download(report, format).content.decode().replace("\\", "")
        for kept in ("Memo (P3)", "engineers [1].", "last year.[^a]", "[2] Rail review.", "/gone"):
            assert kept in text
        for mark in (
            "dead or unreadable link",
            "not in the cited source",
            "no source found",
            "412",
        ):
            assert mark in text
    pack = zipfile.ZipFile(io.BytesIO(papers.download(report, "zip").content))
    assert [claim["outcome"] for claim in json.loads(pack.read("claims.json"))["claims"]] == FIVE
    assert papers.download(report, "pdf").content.startswith(b"%PDF")


@pytest.mark.parametrize(
    ("sentence", "outcome"),
    [
        (f"The review says: “{SHIPS}”", "supported"),
        ('According to the port, "deeper vessels now call every week".', "supported"),
        (f"The review says: “{SHIPS.replace('412', '142')}”", "contradicted"),
        ("The review says that “deeper vessels now call every day”.", "not_in_source"),
        ("Profits soared because “deeper vessels now call every week”.", "unchecked"),
    ],
)
def test_with_no_model_only_a_faithful_quotation_passes(audit, port, sentence, outcome):
    assert outcomes(audit(f"{sentence} ({port}/port)")) == [outcome]


def test_a_judge_cannot_pass_a_claim_on_a_source_that_it_does_not_cite(audit, port, model):
    def lenient(prompt):
        def rule(hearing):
            rail = next(at for at in prompt.text.split("Passage ")[1:] if "3.2 million" in at)
            elsewhere = {"basis": f"{rail.partition(':')[0]}.1", "verdict": "supported"}
            return elsewhere if "railway" in hearing.claim else by_words(hearing)

        return rulings(prompt, rule)

    model.on(is_check, lenient)
    said = "The railway carried 3.2 million passengers"

    found = claims(audit(f"{said} ({port}/port). {said} ({port}/rail)."))

    assert [claim["outcome"] for claim in found] == ["not_in_source", "supported"]


def test_a_claim_that_cites_nothing_is_searched_for_only_in_the_chosen_sources(audit, port, web):
    assert (outcomes(audit(RAIL)), web.queries) == (["no_source"], [])
    assert (
        outcomes(audit(f"{RAIL} {PILOTS} ({port}/port)", sources=["searxng"])) == ["supported"] * 2
    )
    assert len(web.queries) == 1


def test_a_search_that_fails_is_not_a_missing_source(audit, port, web):
    web.answer = lambda path: Response([b"Down"], "text/plain", 500)
    assert outcomes(audit(RAIL, sources=["searxng"])) == ["unchecked"]


def test_links_obey_the_address_guard_and_can_be_left_alone(audit, port, web, monkeypatch):
    text = f"{SHIPS} ({port}/port)"
    assert "not followed" in claims(audit(text, follow_links=False))[0]["reason"]
    monkeypatch.delenv("FOOTNOTE_ALLOW_HOSTS")
    assert (outcomes(audit(text)), web.fetched) == (["unreadable_link"], [])


def test_the_document_is_no_evidence_for_itself_in_any_form(audit, port, web, owner):
    text = f"{SEALS} Walruses prefer the lighthouse to the pier.\n\n{SHIPS}"
    collection = owner.collections.create(name="Papers")
    add_file(collection, "memo.txt", text.encode())
    add_file(collection, "memo.html", f"<html><p>{text}</p></html>".encode())
    add_file(collection, "port.txt", f"{SHIPS}\n\n{PILOTS}".encode())
    web.pages = {"/memo": ("Memo", [text])}

    report = audit(text, collections=[collection.pk], sources=["searxng"])

    assert outcomes(report) == ["no_source", "no_source", "supported"]
    assert claims(report)[2]["passages"][0]["url"].endswith("/port.txt")
    assert "A copy of this document" in report.document.text


def test_a_cited_file_is_the_one_that_counts(audit, owner, web):
    collection = owner.collections.create(name="Papers")
    add_file(collection, "port.txt", f"{SHIPS}\n\n{PILOTS}".encode())
    add_file(collection, "rail.txt", RAIL.encode())
    text = f"{SHIPS} (port.txt)\n\n{RAIL} (port.txt)\n\n{PILOTS} ([it](lost.pdf))"

    report = audit(text, collections=[collection.pk])

    assert outcomes(report) == ["supported", "not_in_source", "unreadable_link"]


def test_a_word_file_comes_back_to_its_owner_with_comments(audit, port, owner, reviewer):
    original = word_memo(port)
    report = audit(content=original, name="memo.docx")

    file = papers.download(report, "docx", owner)

    text, comments = commented(file.content)
    assert (file.file_name, text) == ("memo-audit.docx", commented(original)[0])
    assert [words for words, _ in comments] == [SHIPS.replace("412", "480"), SEALS, "", "East17"]
    assert comments[0][1].startswith("Contradicted: The source gives “412”, not “480”.")
    assert "Walruses" in comments[2][1]
    before, after = (zipfile.ZipFile(io.BytesIO(data)) for data in (original, file.content))
    assert after.read("word/footnotes.xml") == before.read("word/footnotes.xml")
    assert b"Is this current?" in after.read("word/comments.xml")
    theirs = zipfile.ZipFile(io.BytesIO(papers.download(report, "docx", reviewer).content))
    assert not any(b"Is this current?" in theirs.read(name) for name in theirs.namelist())


def test_a_reviewer_can_verify_and_sign_but_nobody_can_reword(audit, port, reviewer, run_queued):
    report = audit(memo(port), reviewers={"legal": ["reviewer"]})
    approval, written = report.approvals.get(), claims(report)

    with pytest.raises(Invalid, match="author's words"):
        decide(reviewer, approval, "edit", value="Other words.")
    with pytest.raises(NotAllowed, match="author's words"):
        decide(reviewer, approval, "revise", "Shorter.")
    amend(reviewer, approval, {written[4]["id"]: "I saw them."}, [], False)
    run_queued()
    decide(reviewer, report.approvals.get(status="pending"), "approve")
    run_queued()

    report.refresh_from_db()
    assert [c["text"] for c in claims(report)] == [c["text"] for c in written]
    assert "I saw them." in report.document.text
    with pytest.raises(Conflict, match="author's words"):
        editions.refresh(report.owner, report)


def test_a_failed_judge_stops_the_audit_and_a_retry_reads_nothing_twice(
    audit, port, web, model, owner, run_queued
):
    model.on(is_check, Failure(400, "Broken."), times=2)
    report = audit(f"The harbour employs 95 pilots ({port}/port).")
    assert (report.status, "did not finish" in report.error) == ("failed", True)

    lifecycle.retry(owner, report)
    run_queued()

    report.refresh_from_db()
    assert (outcomes(report), web.fetched) == (["supported"], ["/port"])


def test_links_wait_at_the_tools_gate(audit, port, web, owner, run_queued):
    report = audit(f"{SHIPS} ({port}/port)", gates=["tools"])
    assert web.fetched == []
    decide(owner, report.approvals.get(), "approve")
    run_queued()
    assert outcomes(report) == ["supported"]


@pytest.mark.parametrize(
    ("text", "content", "error", "words"),
    [
        (" ", None, Invalid, "paste the text"),
        ("Text.", b"Text.", Invalid, "not both"),
        ("# Only a title", None, Invalid, "no sentence"),
        ("", b"", UnreadableFile, "is empty"),
        ("", b"PK\x03\x04broken", UnreadableFile, "damaged"),
        ("word " * 10_001, None, LimitExceeded, "FOOTNOTE_MAX_WORDS"),
        (
            " ".join(f"See it at http://a.example/{n}." for n in range(201)),
            None,
            LimitExceeded,
            "201",
        ),
    ],
    ids=lambda value: str(value)[:12],
)
def test_what_cannot_be_audited_is_refused_at_once(owner, text, content, error, words):
    with pytest.raises(error, match=words):
        file_audit(owner, AuditOrder(text=text), content)
    assert not Report.objects.exists()


def test_the_api_takes_text_or_a_file_and_shows_it_to_those_who_may_see_it(
    client, port, owner, reviewer, outsider, run_queued
):
    def call(user, path, *body, **options):
        headers = {"Authorization": f"Bearer {issue(user)}"}
        return (client.post if body else client.get)(
            f"/api/v1{path}", *body, headers=headers, **options
        )

    upload = SimpleUploadedFile("memo.md", memo(port).encode())
    filed = call(owner, "/audits", {"file": upload, "gates": "[]"}).json()
    pasted = call(owner, "/audits", {"text": SEALS}, content_type="application/json")
    misspelt = call(owner, "/audits", {"txt": SEALS}, content_type="application/json")
    run_queued()
    path = f"/reports/{filed['id']}"

    assert (pasted.status_code, misspelt.status_code, misspelt.json()["field"]) == (201, 422, "txt")
    assert call(outsider, path).status_code == 404
    lifecycle.share(owner, Report.objects.get(pk=filed["id"]), ["reviewer"])
    audited = call(reviewer, path).json()["audit"]
    assert (audited["name"], audited["outcomes"]["contradicted"]) == ("memo.md", 1)
    assert "submitted" in [e["action"] for e in call(reviewer, f"{path}/history").json()["items"]]


def test_the_command_prints_the_audit_and_never_overwrites_the_document(port, run_queued, tmp_path):
    (file := tmp_path / "memo.docx").write_bytes(word_memo(port))
    out, target = io.StringIO(), tmp_path / "checked.docx"

    call_command("audit", file, "--json", "--out", target, stdout=out, stderr=io.StringIO())

    assert json.loads(out.getvalue())["audit"]["outcomes"]["contradicted"] == 1
    assert len(commented(target.read_bytes())[1]) == 4
    with pytest.raises(FootnoteError, match="overwrite"):
        call_command("audit", file, "--out", file)
