from typing import Any

from langgraph.graph import StateGraph
from pydantic import Field

from agents.api import Options, Plan, Strategy, profile_tables

from .graph import build_graph
from .sections import standard_plan


class AnalystOptions(Options):
    steps: int = Field(default=4, ge=1, le=20, description="The most programs that it runs.")
    charts: int = Field(default=3, ge=0, le=10, description="The most charts in the report.")


class Analyst(Strategy):
    """Runs code on your spreadsheets or CSVs, describes them, finds patterns and concludes."""

    name = "analyst"
    api_version = 1
    options = AnalystOptions
    needs_tables = True

    @classmethod
    def all_options(cls) -> type[Options]:
        # Without `best_of`: the runner's rival drafts would lack the charts and the code.
        return cls.options

    def build(self) -> StateGraph[Any, Any, Any, Any]:
        return build_graph()

    async def plan(self, previous: Plan | None, comment: str) -> Plan | None:
        # Nobody should be asked to approve a plan for tables that cannot be read.
        await profile_tables("profile")
        return None if previous else standard_plan()
