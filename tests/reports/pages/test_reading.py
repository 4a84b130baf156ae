import pytest
from django.urls import reverse

from agents.text.labels import labels_for
from reports.models import Comparison, Report
from tests.reports.pages import samples


@pytest.fixture
def report(owner):
    return samples.publish(samples.report_of(owner))


def test_a_sentence_leads_to_its_passage_with_the_support_marked(visit, report):
    page = visit(report.get_absolute_url())
    assert page.all("//p[@class='tally']") == ["2 of 4 claims supported"]
    assert page.all("//*[@id='claim-1']/a/@href") == ["#evidence-1"]
    assert page.all("//*[@id='evidence-1']//mark") == ["have lost 12 mm of steel"]
    assert "Page 7 · Fetched" in page.all("//*[@id='evidence-1']")[0]
    assert "Only the north quay was." in page.all("//*[@id='evidence-2']")[0]


def test_every_link_within_the_page_has_its_target(visit, report):
    page = visit(report.get_absolute_url())
    ids = page.all("//@id")
    assert len(ids) == len(set(ids))
    assert {link[1:] for link in page.all("//a/@href") if link.startswith("#")} <= set(ids)


def test_doubt_and_a_persons_wording_are_marked_in_words(visit, report):
    page = visit(report.get_absolute_url())
    marks = page.all("//span[contains(@class, 'flag')]")
    assert marks == ["partly supported", "unsupported", "worded by a reviewer"]
    assert "The south quay is sound." not in page.text
    assert report.document.sha256 in page.text
    assert "Approved by owner" in page.text


def test_a_report_keeps_its_own_language_and_direction(visit, owner):
    labels = labels_for("ar")
    draft = samples.draft_of(language="ar", labels=labels, extractive=True)
    page = visit(samples.publish(samples.report_of(owner), draft).get_absolute_url())
    assert sorted(page.all("//article/@lang | //article/@dir")) == ["ar", "rtl"]
    assert labels["sources"] in page.all("//article//h2")
    assert page.all("//p[@class='extractive']") == [labels["extractive"]]


def test_the_text_is_the_first_download_and_the_others_work(visit, client, report):
    links = visit(report.get_absolute_url()).all("//a[contains(@href, 'download')]/@href")
    assert client.get(links[0]).content.decode() == report.document.text
    assert f"{links[0]}?format=md" in links
    assert client.get(f"{links[0]}?format=md").content.startswith(b"# ")
    refused = client.get(f"{links[0]}?format=wav", follow=True)
    assert b"no exporter called" in refused.content


def test_a_follow_up_is_linked_both_ways(visit, client, report, monkeypatch):
    address = reverse("follow_up", args=[report.pk])
    assert "no source to search" in visit(address).submit(question="And the pier?").text
    monkeypatch.setenv("SEARXNG_URL", "http://127.0.0.1:9")
    visit(address).submit(question="And the pier?")
    child = samples.publish(report.follow_ups.get())
    assert child.get_absolute_url() in visit(report.get_absolute_url()).all("//a/@href")
    assert "A follow-up to The state of the quays" in visit(child.get_absolute_url()).text


def test_history_leads_to_each_revision(visit, owner):
    report = samples.report_of(owner)
    samples.add_evidence(report)
    samples.add_revision(report, "draft", samples.draft_of("It lost 11 mm."))
    samples.publish(report, samples.draft_of("It lost 12 mm."))
    history = visit(reverse("history", args=[report.pk]))
    assert "owner approved draft revision 2" in history.text
    first, second = (visit(link) for link in history.all("//ol//a/@href")[:2])
    assert "It lost 11 mm." in first.text
    assert second.all("//del | //ins") == ["11", "12"]


def test_the_trajectory_loads_a_prompt_only_when_asked(visit, report):
    step = samples.add_step(report, input=[{"role": "user", "content": "One\nTwo"}])
    timeline = visit(reverse("trajectory", args=[report.pk]))
    assert "unknown" in timeline.text
    assert "One" not in timeline.text
    opened = visit(reverse("step", args=[report.pk, step.pk]), HX_Request="true")
    assert opened.all("//pre") == ["- role: user content: One Two", "Reply"]


def test_a_comparison_shows_scores_pairs_and_papers(visit, owner, report):
    other = samples.publish(samples.report_of(owner, strategy="swarm"))
    samples.report_of(owner, strategy="react", status="failed")
    comparison = Comparison.objects.create(owner=owner, question="Which?")
    Report.objects.update(comparison=comparison)
    address = reverse("comparison", args=[comparison.pk])
    [poll] = visit(address).all("//@hx-get")
    assert visit(address + poll, HX_Request="true").status == 204

    first, second = str(report.pk), str(other.pk)
    comparison.pairs = [{"first": first, "second": second, "winner": second, "reason": "Fuller."}]
    comparison.save()
    assert visit(address + poll, HX_Request="true").response["HX-Refresh"] == "true"
    page = visit(address)
    assert "Digest against Swarm: Swarm wins. Fuller." in page.text
    assert len(page.all("//article")) == 2
    assert len(page.all("//@id")) == len(set(page.all("//@id")))


def test_each_kind_of_claim_shows_what_it_stands_on(visit, owner):
    report = samples.publish(samples.report_of(owner), samples.reasoned_draft())
    page = visit(report.get_absolute_url())
    assert page.all("//p[@class='tally']") == [
        "2 of 3 facts supported · 1 of 1 calculations correct · 1 of 1 assessments well founded"
    ]
    judgment, _, given, calculation, _ = page.all("//section[@class='evidence']")
    assert "own judgment" in judgment
    assert page.all("//ul[@class='premises']//a") == [samples.CLAIM, "That leaves 8 mm."]
    assert report.question in given
    assert all(words in calculation for words in ("Loss [1, p. 7]", "20 - 12 = 8"))
    assert page.all("//article//*[*[contains(@class, 'flag')]]") == ["14 mm contradicted"]
    assert page.all("//article//strong") == ["Close the north quay."]
