"""The chart maker draws from the report's tables, with the analyst's tools."""

from agents.api import FootnoteError, compute, current_run, load_tables, profile_tables

from . import prompts

NAME, STEPS = "chart_maker", 2


async def can_chart() -> bool:
    """Whether there is anything to draw from. If not, the progress says why."""
    run = current_run()
    try:
        if run.request.bullets:
            why = "a list of bullets has no charts."
        else:
            why = "" if await load_tables() else "the report has no tables."
    except FootnoteError as error:
        why = str(error)
    if why:
        run.emit("thought", f"The chart maker is left out: {why}", "writing_supervisor")
    return not why


async def make_charts() -> list[int]:
    """The passages that hold its charts."""
    run = current_run()
    task = f"Request: {run.question}\n{prompts.CHART}"
    made = await compute(task, agent=NAME, steps=STEPS)
    if charts := [number for number in made if run.evidence.passages[number].chart]:
        return charts
    run.emit("fallback", "Its code drew nothing, so the tables' standard profile is used.", NAME)
    patterns = (await profile_tables(NAME))["data_patterns"]
    return [number for number in patterns if run.evidence.passages[number].chart][:1]
