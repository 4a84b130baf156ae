"""Drafts, clean copies and the letterhead."""

import io
from base64 import b64encode

import docx
import pypdfium2
import pytest
from django.utils import timezone

from agents.paper.draft import Draft, Paragraph, Sentence, Verification
from tests.reports import staging
from tests.reports.staging import Api

LOGO = b'<svg xmlns="http://www.w3.org/2000/svg" width="40" height="20"><circle r="9"/></svg>'


def text_of(response, format):
    if format == "pdf":
        return " ".join(
            p.get_textpage().get_text_range() for p in pypdfium2.PdfDocument(response.content)
        )
    if format == "docx":
        document = docx.Document(io.BytesIO(response.content))
        return " ".join(
            p.text for p in [*document.sections[0].header.paragraphs, *document.paragraphs]
        )
    return response.content.decode()


@pytest.fixture
def vouched(owner):
    report, word = (
        staging.running(owner),
        Verification(name="Ada", reason="Seen.", at=timezone.now()),
    )
    claims = [
        Sentence(text="It yields 240 MW.", passages=[1], verdict="supported", by_person=True),
        Sentence(text="More will follow.", verdict="unsupported", verified_by=word),
    ]
    draft = Draft(title="Tides", blocks=[Paragraph(sentences=claims)])
    return staging.publish(report, staging.add_revision(report, "draft", draft))


@pytest.mark.parametrize("format", ["txt", "md", "html", "pdf", "docx"])
def test_a_draft_is_marked_and_a_clean_copy_is_not(format, owner, reviewer, vouched):
    report = staging.running(owner, legal=reviewer)
    staging.sign_offs(report)
    draft = Api(reviewer).get(f"/reports/{report.pk}/download", draft="true", format=format)
    assert f"tidal-power-draft-1.{format}" in draft["Content-Disposition"]
    assert "Draft, not approved" in text_of(draft, format)
    assert "unsupported" in text_of(draft, format)
    assert report.history.last().action == "took_draft"

    clean = Api(owner).get(f"/reports/{vouched.pk}/download", copy="clean", format=format)
    text = text_of(clean, format).split("</style>")[-1]
    assert all(words in text for words in ("240 MW", "The Rance", "Approved by owner", "original"))
    assert not any(words in text for words in ("supported", "verified", "worded by", "Ada"))


def test_what_cannot_be_had_is_refused_with_its_reason(owner, vouched):
    doubted = staging.publish(staging.running(owner))
    refusal = Api(owner).get(f"/reports/{doubted.pk}/download", copy="clean")
    assert (refusal.status_code, "1 unresolved warning" in refusal.text) == (409, True)
    path = f"/reports/{vouched.pk}/download"
    assert Api(owner).get(path, draft="true").status_code == 409
    assert Api(owner).get(path, draft="true", copy="clean").status_code == 422
    assert Api(owner).get(path, copy="clean", format="zip").status_code == 422


def test_the_letterhead_heads_pdf_and_word(owner, administrator, vouched):
    def put(logo):
        body = {"name": "Tide & #Co", "logo": b64encode(logo).decode()}
        return Api(administrator)("PUT", "/letterhead", body).status_code

    assert [put(LOGO), put(b"no picture")] == [200, 422]
    pdf, word = (
        Api(owner).get(f"/reports/{vouched.pk}/download", format=f) for f in ("pdf", "docx")
    )
    assert "Tide & #Co" in text_of(pdf, "pdf")
    assert "Tide & #Co" in text_of(word, "docx")
    assert b"word/media/" in word.content
    page = pypdfium2.PdfDocument(pdf.content)[0]
    assert any(isinstance(thing, pypdfium2.PdfImage) for thing in page.get_objects())
