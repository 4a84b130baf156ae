import re
from urllib.parse import unquote

from hypothesis import given, settings
from hypothesis import strategies as st

from reports.serving.downloads import attachment
from reports.workflow.papers import Downloadable


def sent(name):
    return attachment(Downloadable(name, "text/plain", b""))


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.text(st.characters(exclude_categories=())))
def test_any_name_gives_one_well_formed_header(name):
    form = r"""attachment; filename="[\w .,()+-]+"(; filename\*=UTF-8''[\w.~%-]+)?"""
    header = sent(name)["Content-Disposition"]
    assert re.fullmatch(form, header, re.ASCII)
    assert not set(unquote(header.partition("''")[2])) & set("/\\\r\n\0\u202e")


def test_a_name_in_another_script_survives():
    response = sent("Обзор café.txt")
    plain, _, real = response["Content-Disposition"].partition("; filename*=UTF-8''")
    assert (plain, unquote(real)) == ('attachment; filename="_____ cafe.txt"', "Обзор café.txt")
    assert response["X-Content-Type-Options"] == "nosniff"
    assert response["Content-Type"] == "text/plain; charset=utf-8"
