from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.template import Context, Template
from django.utils import timezone

from agents.evidence.records import Origin
from reports.collections.files import add_file
from reports.collections.indexing import index_pending
from tests.agents.reading.samples import pdf


@pytest.fixture
def collection(owner, client):
    client.force_login(owner)
    return owner.collections.create(name="Notes")


def test_a_collection_is_renamed(collection, client):
    client.post(f"/collections/{collection.pk}/rename/", {"name": "Filings"})
    collection.refresh_from_db()
    assert collection.name == "Filings"


def test_namesakes_in_one_upload_are_all_kept(collection, client):
    names = ["a.txt", "a.txt", "a (2).txt"]
    uploads = [SimpleUploadedFile(name, b"%d" % n) for n, name in enumerate(names)]
    client.post(f"/collections/{collection.pk}/", {"uploads": uploads})
    kept = {file.name: bytes(file.content) for file in collection.files.all()}
    assert kept == {"a.txt": b"0", "a (3).txt": b"1", "a (2).txt": b"2"}


def test_a_pdf_is_shown_and_a_web_page_only_saved(collection, client):
    def opened(name, data):
        file = add_file(collection, name, data)
        response = client.get(f"/collections/{collection.pk}/files/{file.pk}/")
        return response["Content-Type"], response["Content-Disposition"].partition(";")[0]

    assert opened("a.pdf", b"%PDF-1.7 ...") == ("application/pdf", "inline")
    assert opened("b.pdf", b"<html><script>") == ("application/octet-stream", "attachment")


def test_a_citation_links_to_its_page_for_those_who_may_see_it(collection, owner, outsider, rf):
    file = add_file(collection, "a.pdf", pdf("Costs fell."))
    index_pending()

    def link(user, cited):
        request = rf.get("/")
        request.user = user
        origin = Origin(number=1, url=f"doc:{collection.pk}/a.pdf", title="", fetched_at=cited)
        template = Template("{% load documents %}{% cited_file origin 7 %}")
        return template.render(Context({"request": request, "origin": origin}))

    now = timezone.now()
    assert f'href="/collections/{collection.pk}/files/{file.pk}/#page=7"' in link(owner, now)
    assert link(outsider, now) == ""
    assert link(owner, now - timedelta(days=1)) == "", "it cited an earlier file of this name"
