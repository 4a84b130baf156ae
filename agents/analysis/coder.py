"""An agent that answers from the tables by writing Python, and corrects itself."""

import asyncio
import re
from functools import cache
from typing import Any

from langchain_core.messages import HumanMessage
from pydantic import BaseModel, Field

from agents.analysis.figures import in_words
from agents.analysis.prompts import INSTRUCTIONS, describe
from agents.analysis.provenance import Sifted, sift
from agents.analysis.sandbox import SUMMARIES, sandbox
from agents.analysis.tables import packed_tables
from agents.errors import FootnoteError
from agents.evidence.records import Hit
from agents.journal.journal import Journal
from agents.journal.steps import Step, fingerprint
from agents.llm.actions import Exchange
from agents.research.pages import Pages
from agents.run import Run, current_run
from agents.teams.agent import Turn, build_agent
from agents.teams.tools import make_tool

TOOL, GIVE_UP, WORKED = "run_python", "give_up", "Output:"

OUTPUT_SHOWN, LINES_A_PASSAGE = 900, 8
# A model that has failed this often in a row seldom recovers, and each try is slow.
MOST_FAILURES = 3
FENCE = re.compile(r"\A\s*```\w*\n(.*?)\n?```\s*\Z", re.S)


class Program(BaseModel):
    code: str = Field(min_length=1)


class _Nothing(BaseModel):
    pass


async def compute(task: str, *, agent: str, steps: int = 4) -> list[int]:
    """Let an agent run up to `steps` programs. Returns the numbers of the passages they made."""
    run = current_run()
    tables = await packed_tables(run)
    if tables:
        described = await asyncio.to_thread(describe, tables, run.question)
        message = HumanMessage(f"{described}\n\n{task}")
        await _coder(agent, steps).ainvoke({"messages": [message]})
    made = (step.output["passages"] for step in programs(run.journal) if step.agent == agent)
    return list(dict.fromkeys(number for numbers in made for number in numbers))


def programs(journal: Journal) -> list[Step]:
    """The calls that gave evidence, in order."""
    return [step for step in journal.finished("tool") if step.name == TOOL]


async def run_program(run: Run, code: str, agent: str) -> str:
    program = Program(code=code)
    return (
        await run.research.call(TOOL, program, lambda p: _execute(run, p.code, agent), agent)
    ).text


@cache
def _coder(agent: str, steps: int) -> Any:
    async def run_python(code: str) -> str:
        return await run_program(current_run(), FENCE.sub(r"\1", code) or code, agent)

    async def give_up() -> str:
        return "No code was written."

    def policy(history: list[Exchange]) -> Turn:
        worked = [exchange.result.startswith(WORKED) for exchange in history]
        is_stuck = len(worked) >= MOST_FAILURES and not any(worked[-MOST_FAILURES:])
        has_given_up = any(exchange.name == GIVE_UP for exchange in history)
        if is_stuck or has_given_up or len(history) >= steps or current_run().must_stop_research():
            return Turn()
        # With a call to fall back on, the model is told that it must make one.
        return Turn([TOOL], otherwise=None if any(worked) else (GIVE_UP, {}))

    tools = [
        make_tool(TOOL, "Run Python on the tables and see what it prints.", Program, run_python),
        make_tool(GIVE_UP, "Stop.", _Nothing, give_up),
    ]
    return build_agent(agent, INSTRUCTIONS, tools, policy, fast=False, max_tokens=600)


async def _execute(run: Run, code: str, agent: str) -> dict[str, Any]:
    tables = await packed_tables(run)
    data = {table.name: table.rows for table in tables}
    data |= {SUMMARIES + table.name: table.summaries for table in tables}
    async with sandbox() as box:
        execution = await box.run(code, data)
        if execution.error:
            cause = execution.error.splitlines()[-1][:200]
            run.emit("warning", f"The code failed: {cause}", agent)
            raise FootnoteError(f"{execution.output[-300:]}{execution.error}")
        sifted = await sift(box, code, data, execution)
    remarks = ["The output was cut: print less."] if execution.was_cut else []
    if sifted.typed:
        typed = " | ".join(sifted.typed)[:200]
        remarks += [f"Not evidence, since it is not all computed from the tables: {typed}"]
    if not sifted.lines and not sifted.charts:
        run.emit("warning", "The code ran, but showed nothing computed from the tables.", agent)
        raise FootnoteError("\n".join([*remarks, "Print results that you compute from `rows`."]))
    name = f"Program {len(programs(run.journal)) + 1}"
    run.emit("tool", f"Ran {name.lower()}.", agent, arguments={"code": code})
    shown = "\n".join(sifted.lines)[:OUTPUT_SHOWN]
    drawn = [f"Drew the chart {chart.title}." for chart in sifted.charts]
    text = "\n".join(filter(None, [WORKED, shown, *drawn, *remarks]))
    return {
        "passages": _keep(run.research.pages, sifted, name, code, agent),
        "text": text,
        "name": name,
    }


def _keep(pages: Pages, sifted: Sifted, name: str, code: str, agent: str) -> list[int]:
    """Only output becomes a passage. The code stays out, so that no claim can rest on it."""
    lines, starts = sifted.lines, range(0, len(sifted.lines), LINES_A_PASSAGE)
    stopped = [line if line.endswith((".", ":", "。")) else f"{line}." for line in lines]
    texts = [("\n".join(stopped[start : start + LINES_A_PASSAGE]), None) for start in starts]
    url = f"python:{fingerprint(code)}/{TOOL}"
    return [
        passage.number
        for text, chart in [*texts, *((in_words(chart), chart) for chart in sifted.charts)]
        for passage in pages.keep(Hit(url=url, title=name, text=text), agent, chart)
    ]
