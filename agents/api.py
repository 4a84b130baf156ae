"""Everything that a plugin may import. Names here keep working within an API version."""

from agents.analysis.coder import compute
from agents.analysis.illustrating import illustrate
from agents.analysis.tables import load_tables, profile_tables
from agents.asking.brief import Brief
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
from agents.paper.manuscript import escape_markdown
from agents.paper.markup import fenced, inline_markdown
from agents.paper.paper import Citation, Paper, SignOff
from agents.pipeline.state import State
from agents.reading.tables import DataTable
from agents.run import Run, current_run
from agents.teams.agent import Turn, build_agent
from agents.teams.authoring import (
    apply_review,
    assemble,
    can_edit,
    edit_report,
    review_task,
    save_manuscript,
    share_out,
    summarise,
    summary_task,
    summary_words,
    write_part,
    write_parts,
    write_report,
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
from agents.teams.supervisor import FINISH, supervise
from agents.teams.tools import make_tool, research_tools, research_turn
from agents.text.sentences import ends_sentence, split_sentences
from agents.text.words import count_words, terms
from agents.web.hub import model_file
from agents.web.pace import RequestLimit
from agents.web.services import call_service
from agents.writing.editing import Review, Summary
from agents.writing.parts import Part, next_wave

__all__ = [
    "API_VERSION",
    "FINISH",
    "Approach",
    "BadReply",
    "Block",
    "Brief",
    "Bullets",
    "Case",
    "Chart",
    "Checker",
    "Citation",
    "Code",
    "Config",
    "DataTable",
    "Details",
    "Draft",
    "Exchange",
    "Exporter",
    "Figure",
    "FootnoteError",
    "Heading",
    "Hit",
    "LimitExceeded",
    "Note",
    "Opinion",
    "Options",
    "Origin",
    "Paper",
    "Paragraph",
    "Part",
    "PartialHits",
    "Passage",
    "Plan",
    "Query",
    "RequestLimit",
    "Review",
    "Rounds",
    "Row",
    "Run",
    "Section",
    "Sentence",
    "ServiceError",
    "Setting",
    "SignOff",
    "Source",
    "State",
    "Strategy",
    "Summary",
    "Table",
    "Tool",
    "Turn",
    "Verdict",
    "apply_review",
    "assemble",
    "bm25",
    "build_agent",
    "call_service",
    "can_edit",
    "chart_svg",
    "compute",
    "count_words",
    "coverage",
    "current_run",
    "edit_report",
    "ends_sentence",
    "escape_markdown",
    "fenced",
    "illustrate",
    "inline_markdown",
    "iso_day",
    "load_tables",
    "make_plan",
    "make_tool",
    "model_file",
    "next_wave",
    "plain_plan",
    "plain_query",
    "plain_text",
    "plan_and_search",
    "plan_from_evidence",
    "profile_tables",
    "research_team",
    "research_tools",
    "research_turn",
    "review_task",
    "save_manuscript",
    "scout",
    "share_out",
    "split_sentences",
    "summarise",
    "summary_task",
    "summary_words",
    "supervise",
    "terms",
    "together",
    "uncovered",
    "write_part",
    "write_parts",
    "write_report",
]
