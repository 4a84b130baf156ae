"""Refreshing with no model: a quotation follows its source, and what is new is quoted."""

from collections.abc import Mapping, Sequence

from agents.checks.statements import Statement, pieces_in
from agents.evidence.records import Passage
from agents.evidence.store import Evidence
from agents.paper.changes import likeness
from agents.paper.draft import Bullets, Draft, Heading, Paragraph, Row, Sentence, sentences_in
from agents.paper.manuscript import escape_markdown, parse_manuscript, without
from agents.refreshing.carrying import Carried, Successors
from agents.refreshing.finding import closest, gist, gist_of, unheard_of
from agents.text.sentences import ends_sentence
from agents.text.words import count_words

SUCCESSOR = 0.5
SHORTEST, LONGEST = 5, 90
# New quotations may add this share to a brief's length, or at least so many words.
GROWTH, LEAST_GROWTH = 0.25, 80


def requote(carried: Carried, earlier: Evidence, today: Evidence, successors: Successors) -> None:
    """Put each stale quotation's new wording in its place, or remove it if it has none."""
    draft, known, gone = carried.draft, gist_of(earlier.passages.values()), []
    for sentence, old in carried.stale:
        cited = earlier.numbered(n for n in old.passages if n in earlier.passages)
        if old.by_person or isinstance(old, Row) or gist(old.text) not in gist_of(cited):
            continue
        if moved := _quoting(old.text, today):
            sentence.passages = [moved.number]
            continue
        now = [p for passage in cited for p in successors.get(passage.origin, ())]
        options = [
            (likeness(old.text, piece.text), piece.text, passage)
            for passage in closest(old.text, now or list(today.passages.values()), 4)
            for piece in unheard_of(passage, known)
        ]
        score, text, passage = max(options, key=lambda o: o[0], default=(0, "", None))
        if passage and score >= SUCCESSOR and (new := _quotation(text, passage, draft)):
            sentence.text, sentence.passages, sentence.styles = new.text, new.passages, []
        else:
            gone.append(sentence)
    # With nothing left there would be no report, so then they stay, marked as unsupported.
    if len(gone) < len(draft.sentences):
        draft.blocks = without(draft.blocks, gone)


def add_quotations(
    draft: Draft, news: Mapping[int, Sequence[Statement]], evidence: Evidence, topic: str
) -> None:
    """Quote the new sentences that are on the topic. `news` has them by passage, best first."""
    room, subject = max(draft.words * GROWTH, LEAST_GROWTH), Statement(topic).subject
    for number, pieces in news.items():
        passage, said = evidence.passages[number], {gist(s.text) for s in draft.sentences}
        new = []
        for piece in pieces:
            size = count_words(piece.text)
            is_prose = SHORTEST <= size <= min(LONGEST, room) and ends_sentence(piece.text)
            is_wanted = is_prose and piece.terms & subject and gist(piece.text) not in said
            if is_wanted and (sentence := _quotation(piece.text, passage, draft)):
                new.append(sentence)
                said.add(gist(piece.text))
                room -= size
        if new:
            _place(new, passage, draft, evidence)


def _quoting(text: str, evidence: Evidence) -> Passage | None:
    holders = evidence.holding(text)
    return next((p for p in holders if any(s.text == text for s in pieces_in(p.text))), None)


def _quotation(text: str, passage: Passage, draft: Draft) -> Sentence | None:
    markdown = f"{escape_markdown(text)} {passage.marker}"
    match parse_manuscript(markdown, draft.language, {passage.number: passage})[1]:
        case [Paragraph(sentences=[sentence])]:
            return sentence.model_copy(update={"verdict": "unchecked"})
    return None


def _place(new: list[Sentence], passage: Passage, draft: Draft, evidence: Evidence) -> None:
    """After what is quoted from the same source, or else in a section of its own."""
    origin = evidence.origins[passage.origin]
    own = {other.number for other in evidence.of(origin)}
    blocks = draft.blocks
    citing = [
        at
        for at, block in enumerate(blocks)
        if any(own & {*sentence.passages} for sentence in sentences_in(block))
        or (isinstance(block, Heading) and block.text == origin.title)
    ]
    at = citing[-1] if citing else len(blocks) - 1
    if isinstance(block := blocks[at], Bullets):
        block.items += [Paragraph(sentences=[sentence]) for sentence in new]
        return
    titles = {other.title for other in evidence.origins.values()}
    by_source = any(isinstance(b, Heading) and b.text in titles for b in blocks)
    heading = [Heading(text=origin.title)] if by_source and not citing else []
    blocks[at + 1 : at + 1] = [*heading, Paragraph(sentences=new)]
