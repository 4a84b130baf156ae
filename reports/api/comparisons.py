"""One question put to several strategies."""

from datetime import datetime
from typing import Literal
from uuid import UUID

from django.http import HttpResponse
from ninja import Field, Query, Router
from pydantic import BaseModel, create_model

from reports import models
from reports.api.http import ApiRequest, Body, Paging, listing
from reports.api.schemas import Json, moment
from reports.workflow import comparisons
from reports.workflow.orders import Order

router = Router(tags=["Comparisons"])

_SHARED: Json = {
    name: (field.annotation, field)
    for name, field in Order.model_fields.items()
    if name not in ("strategy", "gates")
}
ComparisonOrder = create_model(
    "ComparisonOrder",
    __base__=Body,
    __doc__="A report's order, for several strategies. Each gets the options that it takes.",
    strategies=(list[str], Field(min_length=comparisons.FEWEST, max_length=comparisons.MOST)),
    **_SHARED,
)


class Pair(BaseModel):
    first: UUID
    second: UUID
    winner: UUID | None = Field(description="Null for a tie.")
    reason: str


class Score(BaseModel):
    report_id: UUID
    strategy: str
    status: models.Status
    words: int | None = Field(description="Null until there is a draft.")
    target_words: int | None
    parts: dict[str, bool] = Field(description="Whether each required part is there.")
    claims: int
    supported: int
    sources: int = Field(description="How many it cites.")
    seconds: float
    tokens: int
    cost: float | None
    wins: int


class Comparison(BaseModel):
    id: UUID
    question: str
    status: Literal["running", "done", "failed"]
    error: str = Field(description="Why the judging failed.")
    report_ids: list[UUID]
    pairs: list[Pair] = Field(description="The judge's verdicts, once it is done.")
    created_at: datetime


class ComparisonDetail(Comparison):
    scores: list[Score]


@router.post("/comparisons", response={201: ComparisonDetail})
def create_comparison(request: ApiRequest, body: ComparisonOrder) -> Json:
    """Queue a report for each strategy. Only the site's compulsory gates hold."""
    fields = dict(body)
    strategies = fields.pop("strategies")
    return _detail(comparisons.compare(request.auth, Order(**fields), strategies))


@router.get("/comparisons", response=listing(Comparison))
def list_comparisons(request: ApiRequest, query: Query[Paging]) -> HttpResponse:
    found = comparisons.visible_comparisons(request.auth).prefetch_related("reports")
    return query.answer(found, lambda page: list(map(_comparison, page)))


@router.get("/comparisons/{uuid:comparison_id}", response=ComparisonDetail)
def get_comparison(request: ApiRequest, comparison_id: UUID) -> Json:
    return _detail(comparisons.visible_comparisons(request.auth).get(pk=comparison_id))


@router.post("/comparisons/{uuid:comparison_id}/retry", response=ComparisonDetail)
def retry_comparison(request: ApiRequest, comparison_id: UUID) -> Json:
    """Judge again after the judging failed."""
    comparison = comparisons.visible_comparisons(request.auth).get(pk=comparison_id)
    return _detail(comparisons.judge_again(request.auth, comparison))


def _comparison(comparison: models.Comparison) -> Json:
    reports = sorted(comparison.reports.all(), key=lambda report: report.created_at)
    unjudged = "failed" if comparison.error else "running"
    return {
        "id": comparison.pk,
        "question": comparison.question,
        "status": unjudged if comparison.pairs is None else "done",
        "error": comparison.error,
        "report_ids": [report.pk for report in reports],
        "pairs": comparison.pairs or [],
        "created_at": moment(comparison.created_at),
    }


def _detail(comparison: models.Comparison) -> Json:
    scores = [
        vars(score)
        | {
            "report_id": score.report.pk,
            "strategy": score.report.strategy,
            "status": score.report.status,
        }
        for score in comparisons.scores(comparison)
    ]
    return _comparison(comparison) | {"scores": scores}
