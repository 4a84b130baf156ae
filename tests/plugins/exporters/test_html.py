import lxml.html

from plugins.exporters.html import Html
from tests.plugins.exporters.papers import SCRIPTS, export, saying, whitepaper


def test_each_citation_leads_to_its_reference():
    page = lxml.html.fromstring(export(Html, whitepaper()))
    targets = {link.text: link.get("href")[1:] for link in page.xpath("//sup/a")}
    assert {n: page.get_element_by_id(id_).findtext("cite") for n, id_ in targets.items()} == {
        "[1]": "Gate-all-around transistors",
        "[2]": "Backside power rail",
        "[3, p. 3]": "Annual report",
        "[3, p. 12]": "Annual report",
    }


def test_a_chart_is_drawn_and_its_numbers_can_be_read():
    page = lxml.html.fromstring(export(Html, whitepaper()))
    assert page.xpath("//figure/svg/@aria-label") == ["Wafer starts by year"]
    assert "135.5" in page.xpath("//details//td//text()")


def test_the_page_loads_and_runs_nothing_whatever_its_text():
    text = '"></title></svg><script src="x"></script><img src=x onerror=y>'
    page = lxml.html.fromstring(export(Html, saying(text, language=text)))
    assert page.xpath("//script | //img | //link | //@src | //@onerror") == []
    assert page.findtext(".//h1") == text
    assert "url(" not in page.findtext(".//style")


def test_arabic_runs_from_right_to_left():
    page = lxml.html.fromstring(export(Html, saying(SCRIPTS["ar"], "ar")))
    assert dict(page.attrib) == {"lang": "ar", "dir": "rtl"}
    assert page.findtext(".//h1") == SCRIPTS["ar"]
