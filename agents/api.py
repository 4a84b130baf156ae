"""Everything that a plugin may import. Names here keep working within an API version.

Start with the core, at the head of `__all__`. The rest are the built-in plugins' building blocks.
"""

from agents.analysis.coder import compute
from agents.analysis.illustrating import illustrate
from agents.analysis.tables import load_tables, profile_tables
from agents.asking.brief import Brief
from agents.asking.commission import Commission
from agents.asking.decisions import Decision
from agents.asking.plan import Approach, Plan, Section
from agents.concurrency import together
from agents.config import Config
from agents.errors import BadReply, FootnoteError, LimitExceeded, ServiceError
from agents.evidence.records import Chart, Details, Hit, Note, Origin, Passage, Query
from agents.evidence.store import bm25
from agents.kit.contracts import (
    API_VERSION,
    Case,
    Checker,
    Exporter,
    Opinion,
    Options,
    Setting,
    Source,
    Strategy,
    Tool,
)
from agents.kit.searching import PartialHits, iso_day, plain_query, plain_text
from agents.llm.actions import Exchange
from agents.llm.model import Model
from agents.paper.charts import chart_svg
from agents.paper.draft import (
    Block,
    Bullets,
    Code,
    Draft,
    Figure,
    Heading,
    Paragraph,
    Row,
    Sentence,
    Table,
    Verdict,
)
from agents.paper.grid import PrintedTable
from agents.paper.manuscript import escape_markdown
from agents.paper.markup import fenced, inline_markdown
from agents.paper.paper import Citation, Paper, SignOff
from agents.paper.styles import Stretch
from agents.pipeline.state import State
from agents.reading.tables import DataTable
from agents.research.research import Findings
from agents.run import Run, current_run
from agents.teams.agent import Turn, build_agent
from agents.teams.authoring import (
    Edited,
    apply_review,
    assemble,
    can_edit,
    edit_report,
    has_one_author,
    review_task,
    save_manuscript,
    share_out,
    summarise,
    summary_task,
    summary_words,
    write_part,
    write_parts,
    write_report,
    write_sections,
    write_whole,
)
from agents.teams.planning import (
    make_plan,
    plain_plan,
    plan_and_search,
    plan_from_evidence,
    scout,
    uncovered,
)
from agents.teams.research_team import coverage, research_team
from agents.teams.rounds import Rounds
from agents.teams.supervisor import FINISH, Route, record_route, supervise
from agents.teams.tools import make_tool, research_tools, research_turn
from agents.text.sentences import ends_sentence, split_sentences
from agents.text.words import count_words, terms
from agents.web.hub import model_file
from agents.web.pace import RequestLimit
from agents.web.services import Reply, call_service
from agents.writing.editing import Review, Summary
from agents.writing.parts import Part, next_wave
from agents.writing.whole import Written

__all__ = [  # noqa: RUF022  # In the order in which to learn them.
    # The core: the five kinds, and the least that each needs.
    "Strategy",
    "Source",
    "Exporter",
    "Checker",
    "Tool",
    "Options",
    "Setting",
    "FootnoteError",
    "State",
    "current_run",
    "make_plan",
    "write_report",
    "Query",
    "Hit",
    "call_service",
    "Paper",
    "Case",
    "Opinion",
    # Building blocks: the run.
    "API_VERSION",
    "Config",
    "Run",
    "Brief",
    "Commission",
    "Model",
    "Decision",
    "Findings",
    "ServiceError",
    "BadReply",
    "LimitExceeded",
    "together",
    # Sources and evidence.
    "Details",
    "PartialHits",
    "Reply",
    "RequestLimit",
    "plain_query",
    "plain_text",
    "iso_day",
    "Origin",
    "Passage",
    "Note",
    "model_file",
    # Planning.
    "Plan",
    "Section",
    "Approach",
    "scout",
    "plan_and_search",
    "plan_from_evidence",
    "plain_plan",
    "uncovered",
    "coverage",
    # Agents and teams.
    "build_agent",
    "Exchange",
    "Turn",
    "make_tool",
    "research_tools",
    "research_turn",
    "Rounds",
    "research_team",
    "supervise",
    "Route",
    "record_route",
    "FINISH",
    # Writing and editing.
    "write_sections",
    "has_one_author",
    "write_whole",
    "Written",
    "Part",
    "share_out",
    "write_part",
    "write_parts",
    "next_wave",
    "edit_report",
    "Edited",
    "Review",
    "review_task",
    "apply_review",
    "can_edit",
    "summarise",
    "Summary",
    "summary_task",
    "summary_words",
    "assemble",
    "save_manuscript",
    # Tables and charts.
    "DataTable",
    "Chart",
    "load_tables",
    "profile_tables",
    "compute",
    "illustrate",
    "chart_svg",
    # The checked paper.
    "Draft",
    "Block",
    "Heading",
    "Paragraph",
    "Bullets",
    "Table",
    "Code",
    "Figure",
    "Sentence",
    "Row",
    "Stretch",
    "PrintedTable",
    "Citation",
    "Verdict",
    "SignOff",
    # Text.
    "split_sentences",
    "ends_sentence",
    "count_words",
    "terms",
    "bm25",
    "escape_markdown",
    "inline_markdown",
    "fenced",
]
