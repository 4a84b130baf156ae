import pytest

from agents.errors import UnreadableFile
from agents.evidence.cutting import OCR_MARK, cut
from agents.reading import ocr
from agents.reading.job import Job
from agents.reading.parse import parse
from tests.agents.reading.samples import PICTURE, drawn
from tests.agents.reading.test_misreads import FILES, opened

needs_ocr = pytest.mark.skipif(not ocr.is_installed(), reason="Needs the ocr extra.")


def parsed(data, name, timeout=60):
    return parse(data, Job("text", name, 10, 10, 100, timeout))["page"]


@pytest.fixture
def no_ocr(monkeypatch):
    monkeypatch.setattr(ocr, "is_installed", lambda: False)


@pytest.mark.parametrize("data", [drawn(PICTURE), (FILES / "scan.png").read_bytes()], ids=range(2))
def test_without_the_extra_the_refusal_says_how_to_install_it(no_ocr, data):
    with pytest.raises(UnreadableFile, match=r"pip install 'footnote-research\[ocr\]'"):
        parsed(data, "scan")


def test_without_the_extra_a_broken_text_layer_is_named(no_ocr):
    warning = parsed((FILES / "pdf-garbled.pdf").read_bytes(), "a.pdf")["warning"]
    assert warning.startswith(
        "a.pdf has a broken text layer, which gives the wrong letters, on page 1"
    )


def test_pages_that_ocr_has_no_time_for_are_named(monkeypatch):
    monkeypatch.setattr(ocr, "is_installed", lambda: True)
    warning = parsed((FILES / "pdf-garbled.pdf").read_bytes(), "a.pdf", timeout=0)["warning"]
    assert "page 1, for which OCR had no time" in warning
    assert "FOOTNOTE_FILE_TIMEOUT" in warning


@needs_ocr
@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "expected"),
    [("scan.png", "Storm repairs; 2024: 75"), ("pdf-garbled.pdf", "shipped 410 tonnes of grain")],
)
def test_recognised_passages_are_marked(name, expected):
    page = opened(name)
    [passage] = cut(page)
    assert passage.text.startswith(OCR_MARK)
    assert expected in passage.text
    assert page.warning.startswith(f"{name} was read by OCR on page 1.")
