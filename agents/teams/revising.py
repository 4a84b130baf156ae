"""Changing a draft as a reviewer asks. Sections that are not concerned stay word for word."""

from collections.abc import Sequence

from agents.concurrency import together
from agents.errors import BadReply
from agents.paper.draft import Sentence
from agents.paper.manuscript import manuscript_title, manuscript_words, split_sections
from agents.research.ranking import in_turns
from agents.run.run import current_run
from agents.run.wishes import read_wishes
from agents.teams.workers import look_into
from agents.writing.drafting import join_sections
from agents.writing.length import is_over, trim
from agents.writing.rewriting import name_for, rewrite_section
from agents.writing.scope import AGENT, ask_scope, length_asked, settle_scope

NEW_PASSAGES, ROOM_FOR_NEWS = 12, 40


async def revise(
    manuscript: str, comment: str, notes: dict[str, str], by_people: Sequence[Sentence] = ()
) -> str:
    """`comment` is about the whole draft, and `notes` are about single sections, by heading.

    The sentences `by_people` stay as they are, unless the reviewer asks to change them.
    """
    run = current_run()
    title, sections = manuscript_title(manuscript), split_sections(manuscript)
    try:
        reading = await ask_scope(run.fast_model, title, sections, comment, notes, by_people)
    except BadReply as error:
        run.emit("fallback", f"The comment is applied as it stands. {error}", AGENT)
        reading = None
    scope = settle_scope(reading, [heading for heading, _ in sections], comment, notes)
    kept = [s for number, s in enumerate(by_people, 1) if number not in scope.reword]

    fresh: list[int] = []
    if queries := scope.queries if reading else [run.topic]:
        wishes = "; ".join(filter(None, [comment, *notes.values()]))
        await look_into(f"Find what this change to the report needs: {wishes}", queries, AGENT)
        await run.research.pages.stop()
        noted = in_turns(note.passages for note in run.notebook.notes[::-1] if note.agent == AGENT)
        fresh = noted + [passage.number for passage in run.research.best(queries, NEW_PASSAGES)]

    material = run.material(prompts=2 + len(scope.headings))
    present = sum(manuscript_words(body) for h, body in sections if h in scope.general)
    total = None if scope.add_section else length_asked(comment, present)

    async def write(index: int, heading: str, body: str, wish: str, words: int) -> str:
        passages = fresh or [passage.number for passage in run.research.best([wish], 4)]
        text = await rewrite_section(
            material,
            heading,
            body,
            wish,
            words,
            passages=passages,
            others=[other for other, _ in sections if other not in ("", heading)],
            kept=kept,
            on_text=lambda text: run.ledger.stream(index, heading, text),
        )
        message = f"Revised {heading or 'the answer'}."
        run.emit("section", message, AGENT, part=index, heading=heading, text=text)
        return text

    async def rewrite(index: int, heading: str, body: str) -> tuple[str, str]:
        if heading not in scope.headings:
            return heading, body
        size, note = manuscript_words(body), notes.get(heading, "")
        general = comment if heading in scope.general else ""
        share = general and total and round(total * size / max(present, 1))
        exact = length_asked(note, size) or share
        wish, words = f"{general}\n{note}".strip(), exact or size + ROOM_FOR_NEWS * bool(fresh)
        text = await write(index, heading, body, wish, words)
        if exact and is_over(text, exact) and not (kept or run.request.bullets):
            text = trim(text, exact, run.request.language, run.evidence.passages).strip()
        return heading, text

    revised = await together(rewrite(index, *section) for index, section in enumerate(sections))
    language = run.request.language_name
    if scope.add_section:
        task = f"Reviewer: {comment}\nName the new section in {language}."
        heading = await name_for(run.fast_model, task)
        words = read_wishes(comment).words or manuscript_words(manuscript) // len(sections)
        revised.append((heading, await write(len(sections), heading, "", comment, words)))
    if scope.retitle:
        task = f"Title: {title}\nReviewer: {comment}\nRetitle it in {language}."
        title = await name_for(run.fast_model, task)
    return join_sections(title, revised)
