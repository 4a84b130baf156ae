import io
import zipfile

import pytest
import typst
from hypothesis import given
from hypothesis import settings as hypothesis_settings
from hypothesis import strategies as st

from agents.audit.layout import Layout
from agents.evidence.records import Hit
from agents.paper.draft import Draft
from agents.reading.authored.document import read_authored
from agents.reading.authored.pieces import Authored, Piece, Words
from agents.reading.job import Job
from agents.reading.parse import _extract
from agents.reading.submission import Submission
from tests.agents.audit.samples import word_memo

A, B = "https://a.example/one", "https://b.example/two"
FILE = Hit(url="doc:1/reports/Annual 2022.pdf", title="Report of the harbour board")
NUMBERED = f"\n\n## References\n\n1. Ames, J. Ports. {A}\n2. Bell, K. Quays. {B}"
DATED = f"\n\nReferences\n\nAmes, J., & Orr, T. (2020). Ports. {A}\nWorld Port Union. (2021b). {B}"


def layout(content, name="memo.md"):
    data = content.encode() if isinstance(content, str) else content
    document = read_authored(data, Job("authored", name, 10, 10, 50, 10), _extract)
    return Layout(Submission(document, [FILE]), "en")


def cited(*arguments):
    assertions = layout(*arguments).assertions
    return [(a.bare.text, [target.url or target.gap for target in a.targets]) for a in assertions]


@pytest.mark.parametrize(
    ("text", "targets"),
    [
        (f"Trade [rose]({A}) by 4%.", [A]),
        (f"Trade rose by [4%]({A}).", [A]),
        (f"Trade rose by 4% ([Ames, n.d.-a]({A}); see also [Bell]({B}), p. 3).", [A, B]),
        (f"Trade rose by 4% (source: {A}).", [A]),
        (f"Trade rose by 4%. <{A}>", [A]),
        (f"Trade rose by 4%. Source: {A}", [A]),
        (f"Trade rose by 4%.\n\n*Source: [the port]({A})*", [A]),
        (f"Trade rose by 4%.[^x]\n\n[^x]: {A}", [A]),
        (f"Trade rose by 4%.[^2]\n\n[^1]: Ames, {A}\n[^2]: Ibid., p. 4", [A]),
        (f"Trade [rose][port] by 4%.\n\n[port]: {A}", [A]),
        (f"Trade rose by 4% [1].\n\n[1]: {A}", [A]),
        (f"Trade rose by 4% [2].{NUMBERED}", [B]),
        (f"Trade rose by 4% [1], [2].{NUMBERED}", [A, B]),
        (f"Trade rose by 4%. [1–2]{NUMBERED}", [A, B]),
        (f"Trade rose by 4%.²{NUMBERED}", [B]),
        (f"Trade rose by 4% [7].{NUMBERED}", ["audit_no_entry"]),
        (f"Trade rose by 4% [2].\nSources:\n[1] {A}\n[2] Bell, {B}", [B]),
        (f"Trade rose by 4% (Ames & Orr, 2020, p. 7; WPU 2021b).{DATED}", [A, B]),
        (f"Trade rose by 4% (Cole et al., 2020).{DATED}", ["audit_no_address"]),
        (f"#\xa0Title\n\nTrade rose by 4% (Ames et\xa0al.,\xa02020, p.\xa07).{DATED}", [A]),
        ("Trade rose by 4% (doi:10.1000/a(1).b).", ["https://doi.org/10.1000/a(1).b"]),
        ("Trade rose by 4% [arXiv:2101.00001].", ["https://arxiv.org/abs/2101.00001"]),
        ("Trade rose by 4% (annual 2022.PDF, p. 4).", [FILE.url]),
        ("Trade [rose](../Annual%202022.pdf#page=3) by 4%.", [FILE.url]),
        ("Trade [rose](other.pdf) by 4%.", ["audit_no_file"]),
        ("Trade rose by 4% [1].\n\n[1] Report of the harbour board, 2022.", [FILE.url]),
        ("Trade [rose](mailto:a@a.example) by 4%.", []),
    ],
)
def test_a_citation_in_any_style_leads_to_its_source_and_is_no_part_of_the_claim(text, targets):
    assert cited(text) == [("Trade rose by 4%.", targets)]


@pytest.mark.parametrize(
    "text",
    [
        "The yard covers 40 m² (December 2020).",
        "Priority one (P3) is set in List<String> by items[7].",
        "The fee was cut (from 2020).",
    ],
)
def test_what_only_looks_like_a_citation_stays_in_the_claim(text):
    assert cited(f"{text}{NUMBERED}") == [(text, [])]


def test_an_address_in_code_is_not_followed():
    assert cited(f"Set it to `{A}` first.") == [(f"Set it to {A} first.", [])]


def test_a_narrative_citation_keeps_its_authors():
    text = f"Ames and Orr (2020) found that trade rose.{DATED}"
    assert cited(text) == [("Ames and Orr found that trade rose.", [A])]


def test_prose_under_the_heading_sources_is_still_checked():
    assert cited("## Sources\n\nWind gave 40% of the power.") == [
        ("Wind gave 40% of the power.", [])
    ]


def test_a_web_pages_footnotes_are_followed():
    html = f"""<html><p>Trade rose.<sup><a href="#n2">2</a></sup> It fell.<sup><a href="{A}">3</a>
        </sup></p><ol><li id="n1">Other.</li><li id="n2"><a href="{B}">Bell</a></li></ol></html>"""
    assert cited(html, "memo.html")[:2] == [("Trade rose.", [B]), ("It fell.", [A])]


def test_a_word_files_links_and_footnotes_are_followed():
    port = f"{A}/port"
    assert cited(word_memo(A), "memo.docx") == [
        ("The northern harbour handled 480 container ships last year.", [port]),
        ("The harbour authority employs 95 pilots and engineers.", [port]),
        ("Seals sleep on the breakwater.", []),
        ("Quay: East; Cranes: 17", []),
        ("Walruses prefer the lighthouse.", []),
    ]


def test_a_comment_in_an_odt_is_no_part_of_its_sentence():
    spaces = (
        f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"' for n in ("office", "text")
    )
    comment = "<office:annotation><text:p>Really?</text:p></office:annotation>"
    body = f"<office:text><text:p>Trade {comment}rose.</text:p></office:text>"
    with zipfile.ZipFile(file := io.BytesIO(), "w") as odt:
        odt.writestr("mimetype", "application/vnd.oasis.opendocument.text")
        odt.writestr("META-INF/manifest.xml", "<manifest/>")
        root = "office:document-content"
        xml = f"<{root} {' '.join(spaces)}><office:body>{body}</office:body></{root}>"
        odt.writestr("content.xml", xml)
    assert cited(file.getvalue(), "memo.odt") == [("Trade rose.", [])]


def test_a_pdfs_links_and_footnotes_are_followed(tmp_path):
    (source := tmp_path / "memo.typ").write_text(
        f'Trade rose in #link("{A}")[the northern port] last year. '
        f"The quays were rebuilt in stone.#footnote[Bell, {B}] Seals sleep there all winter."
    )
    assert cited(typst.compile(str(source)), "memo.pdf") == [
        ("Trade rose in the northern port last year.", [A]),
        ("The quays were rebuilt in stone.", [B]),
        ("Seals sleep there all winter.", []),
    ]


PARTS = [
    *("Trade rose", "it", "4.5%", ".", ". ", "? ", " ", " ", "\n", "(", ")", "[", "]", ", ", "“"),
    *("[1]", "[^a]", "²", "(P3)", "[P3]", "(Ames, 2020)", A, "Source: ", "References", "日本。"),
]


@hypothesis_settings(max_examples=150)
@given(st.lists(st.lists(st.sampled_from(PARTS), max_size=12).map("".join), max_size=4))
def test_no_word_or_sign_of_the_authors_is_lost_or_moved(paragraphs):
    texts = ["First.", *filter(None, map(str.strip, paragraphs))]
    document = Authored("memo", "text", [Piece("paragraph", Words(text)) for text in texts])

    laid_out = Layout(Submission(document), "en")

    written = Draft(title="", blocks=laid_out.blocks).sentences
    assert "".join("".join(s.text for s in written).split()) == "".join("".join(texts).split())
    bare = Draft(title="", blocks=laid_out.bare_blocks).sentences
    assert bare == [assertion.bare for assertion in laid_out.assertions]
