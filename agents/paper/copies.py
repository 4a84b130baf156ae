"""A paper as a marked draft or as a clean copy. Any exporter sets these without knowing of them."""

from agents.paper.draft import Code, Draft, Heading
from agents.paper.paper import Paper


def as_draft(paper: Paper) -> Paper:
    """The mark is in the title, which every format shows."""
    title = f"{paper.label('draft')}: {paper.draft.title or paper.question}"
    draft = paper.draft.model_copy(update={"title": title})
    return paper.model_copy(update={"draft": draft, "form": "draft"})


def warnings_in(draft: Draft) -> int:
    """The claims that the check doubts and no reviewer has verified."""
    return sum(claim.doubtful for claim in draft.claims)


def as_clean_copy(paper: Paper) -> Paper:
    """Citations, the report's stated limits and the sign-off stay. Verdicts and marks go."""
    draft = paper.draft.model_copy(deep=True)
    for sentence in [*draft.sentences, *draft.disagreements]:
        sentence.verdict = sentence.verified_by = None
        sentence.by_person, sentence.reason, sentence.original = False, "", ""
    for block in draft.blocks:
        if isinstance(block, Heading | Code):
            block.by_person = False
    draft.dropped, draft.title_by_person, draft.check_failure = [], False, ""
    return paper.model_copy(update={"draft": draft, "form": "clean"})
