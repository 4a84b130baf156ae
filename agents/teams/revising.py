"""Changing a draft as a reviewer asks. What is not concerned stays word for word."""

from collections.abc import Sequence

from agents.asking.changes import SentenceComment
from agents.asking.wishes import read_wishes
from agents.concurrency import together
from agents.errors import BadReply, FootnoteError
from agents.paper.banning import rests_on, without_banned
from agents.paper.draft import Draft, Sentence, by_unique_id
from agents.paper.manuscript import manuscript_title, manuscript_words, split_sections
from agents.research.ranking import in_turns
from agents.run import Run
from agents.teams.workers import look_into
from agents.writing import prompts
from agents.writing.drafting import join_sections
from agents.writing.length import is_over, trim
from agents.writing.rewriting import name_for, rewrite_section
from agents.writing.scope import AGENT, ask_scope, length_asked, settle_scope
from agents.writing.sentences import (
    AT_ONCE,
    MOST_QUERIES,
    SentenceJob,
    patch_sentences,
    searches_for,
)

NEW_PASSAGES, ROOM_FOR_NEWS = 12, 40
MOST_WISHES, WISH_CHARS = 12, 500


async def revise_sentences(run: Run, previous: Draft, comments: Sequence[SentenceComment]) -> Draft:
    """Follow the comments on single sentences, and replace or remove what a ban left baseless."""
    draft = previous.model_copy(deep=True)
    banned = run.evidence.banned_passages
    jobs = []
    for name, sentence in by_unique_id(draft.sentences).items():
        wishes = [comment.text for comment in comments if comment.sentence_id == name]
        # A person's words stay, unless a comment is about them. They only lose their citation.
        needs_source = rests_on(sentence, banned) and bool(wishes or not sentence.by_person)
        if wish := "\n".join(wishes + [prompts.ANOTHER_SOURCE] * needs_source):
            jobs.append(SentenceJob(sentence, wish, [], needs_source))
    if jobs and run.config.has_model and (comments or not draft.extractive):
        try:
            await _patch(run, draft, jobs)
        except FootnoteError as error:
            if comments:
                raise
            run.emit("fallback", f"The banned source's claims are removed. {error}", AGENT)
    return without_banned(draft, banned)


async def _patch(run: Run, draft: Draft, jobs: list[SentenceJob]) -> None:
    try:
        queries = await searches_for(run.fast_model, draft.title, jobs)
    except BadReply as error:
        run.emit("fallback", f"The comments are applied as they stand. {error}", AGENT)
        queries = []
    baseless = [job.sentence.text for job in jobs if job.needs_source]
    queries = queries or [text[:100] for text in baseless[:MOST_QUERIES]]
    wishes = (f"“{job.sentence.text}” {job.wish}"[:WISH_CHARS] for job in jobs[:MOST_WISHES])
    fresh = await _look_up(run, "\n".join(wishes), queries) if queries else []
    for job in jobs:
        matching = run.evidence.search(f"{job.sentence.text} {job.wish}", 3)
        own = run.evidence.numbered(job.sentence.passages)
        job.passages = [p.number for p in own] + in_turns([[p.number for p in matching], fresh])
    done = await patch_sentences(run.material(prompts=2 + len(jobs) // AT_ONCE), draft, jobs)
    run.emit("thought", f"Went over {len(done)} of {len(jobs)} sentences.", AGENT)


async def _look_up(run: Run, wishes: str, queries: list[str]) -> list[int]:
    """Research what a change needs, and return the passages found."""
    await look_into(f"Find what this change to the report needs: {wishes}", queries, AGENT)
    await run.research.pages.stop()
    noted = in_turns(note.passages for note in run.notebook.notes[::-1] if note.agent == AGENT)
    return noted + [passage.number for passage in run.research.best(queries, NEW_PASSAGES)]


async def revise(
    run: Run,
    manuscript: str,
    comment: str,
    notes: dict[str, str],
    by_people: Sequence[Sentence] = (),
) -> str:
    """`comment` is about the whole draft, and `notes` are about single sections, by heading.

    The sentences `by_people` stay as they are, unless the reviewer asks to change them.
    """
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
        fresh = await _look_up(run, "; ".join(filter(None, [comment, *notes.values()])), queries)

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
