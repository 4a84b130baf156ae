"""What every route shares: the caller, clean input and paging."""

import json
import math
from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar, cast

from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils.datastructures import MultiValueDict
from ninja import Field, Schema
from ninja.parser import Parser
from ninja.security import HttpBearer
from pydantic import BaseModel, ConfigDict, create_model

from agents.text.storable import storable
from reports.accounts.tokens import user_for
from reports.models import User

Rows = TypeVar("Rows", bound=QuerySet[Any, Any] | list[Any])

DEEPEST_JSON = 32
LARGEST_NUMBER = 2**31 - 1


class ApiRequest(HttpRequest):
    """A request whose token has been accepted."""

    auth: User


class Bearer(HttpBearer):
    def authenticate(self, request: HttpRequest, token: str) -> User | None:
        return user_for(token.strip())


class StorableParser(Parser):
    """Lets nothing through that a database would refuse, or that JSON does not allow."""

    def parse_body(self, request: HttpRequest) -> Any:
        body = json.loads(request.body, parse_float=_finite, parse_constant=_finite)
        level = [body]
        for _ in range(DEEPEST_JSON):
            nested = (v.values() if isinstance(v, dict) else v for v in level if _is_nested(v))
            level = [item for items in nested for item in items]
        if level:
            raise ValueError(f"It is nested more than {DEEPEST_JSON} levels deep")
        return storable(body)

    def parse_querydict(
        self, data: MultiValueDict, list_fields: list[str], request: HttpRequest
    ) -> Any:
        return storable(super().parse_querydict(data, list_fields, request))


def _is_nested(value: object) -> bool:
    return isinstance(value, dict | list)


def _finite(text: str) -> float:
    if not math.isfinite(number := float(text)):
        raise ValueError(f"{text[:30]} is not a finite number")
    return number


class Paging(Schema):
    limit: int = Field(50, ge=1, le=200)
    offset: int = Field(0, ge=0, le=LARGEST_NUMBER)

    def answer(self, rows: Rows, present: Callable[[Rows], list[Any]]) -> HttpResponse:
        """One page of the rows, and how many there are in all."""
        items = present(cast(Rows, rows[self.offset : self.offset + self.limit]))
        count = len(rows) if isinstance(rows, list) else rows.count()
        return JsonResponse({"items": items, "count": count})


@cache
def listing(item: type[BaseModel]) -> type[BaseModel]:
    """The shape of a list of `item`, for the OpenAPI schema."""
    count = Field(description="How many there are in all, on every page.")
    items: Any = list[item]  # type: ignore[valid-type]
    return create_model(f"{item.__name__}List", items=(items, ...), count=(int, count))


class Body(BaseModel):
    """A misspelt field is refused, since ignoring it would do what the caller did not mean."""

    model_config = ConfigDict(extra="forbid")


class Names(Body):
    names: list[str] = Field(
        max_length=200, description="Usernames and group names. `group:NAME` is always a group."
    )
