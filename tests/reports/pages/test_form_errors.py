"""What a validator finds reaches the page as a sentence, beside its field."""

from typing import Literal

import pytest
from django.http import QueryDict
from pydantic import BaseModel, Field, ValidationError, field_validator

from agents.validation import explain
from reports.pages.forms.schema import SchemaForm


class Search(BaseModel):
    query: str = Field(max_length=5)
    sites: list[str] | None = Field(default=None, max_length=1)
    share: float = Field(default=0.5, gt=0)
    order: Literal["new", "old"] = "new"

    @field_validator("query")
    @classmethod
    def spoken(cls, query):
        if query.isdigit():
            raise ValueError("use words")
        return query


@pytest.mark.parametrize(
    ("name", "typed", "value", "sentence"),
    [
        ("query", "far too long", "far too long", "Write at most 5 characters."),
        ("sites", "a%0Ab", ["a", "b"], "Give at most 1."),
        ("share", "0", 0, "Give more than 0."),
    ],
)
def test_form_and_model_give_the_same_advice(name, typed, value, sentence):
    data = QueryDict(f"a=sent&a-query=ok&a-order=new&a-{name}={typed}")
    form = SchemaForm(Search.model_json_schema(), data, prefix="a", initial={})
    assert form.errors == {name: [sentence]}
    assert advice_on(**{name: value}) == sentence


def test_types_and_a_validators_own_words_become_sentences():
    assert advice_on(share="half") == "Give a number."
    assert advice_on(query="123") == "Use words."


def advice_on(**values):
    with pytest.raises(ValidationError) as raised:
        Search(**{"query": "ok"} | values)
    return explain(raised.value.errors()[0])
