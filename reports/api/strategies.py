"""The strategies that are switched on, with their options."""

from typing import Any

from ninja import Field, Query, Router
from pydantic import BaseModel

from agents.kit import contracts
from reports.api.http import ApiRequest, Paging, listing
from reports.api.schemas import Json
from reports.configuration.current import current_registry
from reports.workflow.orders import default_strategy

router = Router(tags=["Strategies"])


class Strategy(BaseModel):
    name: str
    title: str
    description: str
    default: bool = Field(description="Whether a request that names no strategy gets this one.")
    ready: bool
    needs: str = Field(description="What must be set up first, if it is not ready.")
    options: dict[str, Any] = Field(description="The JSON Schema of a request's `options`.")


@router.get("/strategies", response=listing(Strategy))
def list_strategies(request: ApiRequest, query: Query[Paging]) -> Json:
    registry = current_registry()
    default = default_strategy(registry)
    items = [
        {
            "name": name,
            "title": strategy.label(),
            "description": strategy.description(),
            "default": name == default,
            "ready": not strategy.needs(),
            "needs": strategy.needs(),
            "options": strategy.all_options().model_json_schema(),
        }
        for name, strategy in registry.all(contracts.Strategy).items()
    ]
    return {"items": items[query.offset :][: query.limit], "count": len(items)}
