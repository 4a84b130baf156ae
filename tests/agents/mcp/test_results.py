import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from mcp.types import CallToolResult, ImageContent, TextContent

from agents.errors import ServiceError
from agents.mcp.results import hits_in
from agents.mcp.specs import self_contained


def hits(*texts, asked="", **fields):
    result = CallToolResult(**{"content": [TextContent(text=text) for text in texts]} | fields)
    return hits_in(result, "wiki", "look_up", asked)


def test_a_titled_record_is_a_source_whose_figures_stay_as_written():
    record = '{"title": "Heron", "url": "https://wiki.test/1", "text": "It grew.", "cost": 1.50}'
    heron, rest = hits(f'{{"results": [{record}], "total": 40}}')
    assert heron.title == "Heron"
    assert heron.url.endswith("/MCP server wiki, https://wiki.test/1")
    assert heron.text.startswith("It grew.\n\n")
    assert "cost: 1.50" in heron.text
    assert rest.text == "total: 40"


def test_a_bare_answer_says_what_was_asked():
    [acme], [beta] = hits("12.50", asked="firm: Acme"), hits("12.50", asked="firm: Beta")
    assert (acme.title, acme.text) == ("look_up (firm: Acme)", "12.50")
    assert acme.url != beta.url


def test_no_results_are_not_a_failure_but_unreadable_ones_are():
    assert hits() == hits("[]") == hits('{"results": []}') == []
    assert hits(structured_content={"result": []}) == []
    with pytest.raises(ServiceError, match="no text"):
        hits(content=[ImageContent(data="AA==", mime_type="image/png")])
    with pytest.raises(ServiceError, match="more than 1,000,000 characters"):
        hits("long " * 200_001)


KEYS = st.sampled_from(["title", "text", "url", "results", "id", "other"])
WORDS = st.integers(0, 99).map("word{}x".format)
VALUES = st.recursive(
    WORDS | st.none() | st.booleans(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=4),
    max_leaves=10,
)


@settings(max_examples=150)
@given(VALUES)
def test_no_value_is_lost_and_no_result_passes_for_a_web_page(value):
    found = hits(sent := json.dumps(value))
    kept = " ".join(hit.text for hit in found)
    assert all(word in kept for word in sent.split('"') if word.startswith("word"))
    assert all(hit.url.startswith("mcp:wiki:") for hit in found)


def test_a_schema_keeps_no_reference_for_a_validator_to_fetch():
    node = {"type": "object", "properties": {"next": {"$ref": "#/$defs/Node"}}}
    fields = {"tree": {"$ref": "#/$defs/Node"}, "far": {"$ref": "https://schemas.test/far.json"}}
    assert self_contained({"properties": fields, "$defs": {"Node": node}})["properties"] == {
        "tree": {"type": "object", "properties": {"next": {}}},
        "far": {},
    }
    with pytest.raises(ValueError, match="not valid JSON Schema"):
        self_contained({"properties": {"when": {"type": "day"}}})
