"""Verifying a doubted claim, undoing a repair, and retrying a check that failed."""

from collections.abc import Mapping, Sequence

from django.db import transaction
from django.utils import timezone

from agents.paper.amending import Amendment, repairs
from agents.paper.draft import Sentence, by_unique_id
from agents.text.storable import storable
from reports.errors import Invalid
from reports.models import Approval, User
from reports.workflow import approvals, logbook, papers

LONGEST_REASON = 2_000


def repairs_for(user: User, approval: Approval) -> dict[str, Sentence]:
    """The rewrites and removals that this user may see in the draft under review."""
    if approval.kind != Approval.Kind.DRAFT or approval.revision is None:
        return {}
    return repairs(papers.paper_of(approval.revision, user).draft)


@transaction.atomic
def amend(
    user: User,
    approval: Approval,
    verify: Mapping[str, str],
    undo: Sequence[str],
    recheck: bool,
    comment: str = "",
) -> Approval:
    """Like an edit, this makes a new revision, which comes back to every role."""
    if approval.kind != Approval.Kind.DRAFT or approval.revision is None:
        raise Invalid("Only a draft has claims to verify, undo or check again.")
    draft = papers.paper_of(approval.revision, user).draft
    claims, repaired = by_unique_id(draft.claims), repairs(draft)
    reasons = {name: storable(reason).strip() for name, reason in verify.items()}
    deeds = []
    for name, reason in reasons.items():
        if name not in claims or not claims[name].doubtful:
            raise Invalid(f"This revision has no doubted claim {name[:40]!r}.", "verify")
        if not 0 < len(reason) <= LONGEST_REASON:
            raise Invalid(f"Give a reason of up to {LONGEST_REASON:,} characters.", "verify")
        if name in undo:
            raise Invalid("A rewrite can be verified or undone, but not both.", "verify")
        deeds.append(("verified", f"“{claims[name].text}”\n{reason}"))
    for name in dict.fromkeys(undo):
        if name not in repaired:
            raise Invalid(f"This revision has no rewrite or removal {name[:40]!r}.", "undo")
        deeds.append(("restored", f"“{repaired[name].original or repaired[name].text}”"))
    if recheck and not draft.check_failure:
        raise Invalid("The check of this revision did not fail.", "recheck")
    deeds += [("rechecked", "")] if recheck else []
    if not deeds:
        raise Invalid("Give a reason for a claim to verify, or choose a change to undo.")

    by, at = logbook.signature(user), timezone.now()
    amendment = Amendment(by=by, at=at, verify=reasons, undo=list(undo), recheck=recheck)
    decided = approvals.decide(user, approval, "edit", comment, amendment)
    about = {"kind": decided.kind, "role": decided.role, "revision": decided.revision}
    for deed, words in deeds:
        logbook.remember(decided.report, user, deed, comment=words, approval=decided, **about)
    return decided
