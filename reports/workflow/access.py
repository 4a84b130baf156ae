"""Who may see and do what. Pages, API, WebSockets, downloads and admin all ask here."""

from django.db.models import Exists, Model, OuterRef, Q, QuerySet
from django.db.models.functions import Left

from agents.asking.decisions import ACTIONS, AUTHORS_WORDS, NO_MODEL
from agents.mcp.specs import PREFIX as MCP
from reports.errors import NotAllowed
from reports.models import (
    Approval,
    Collection,
    Comment,
    Grant,
    Origin,
    Policy,
    Report,
    Revision,
    Role,
    Template,
    User,
)
from reports.workflow.people import People

FILE = "doc:"


def _through(model: type[Model], users: str, groups: str, user: User, field: str) -> list[QuerySet]:
    return [
        model._default_manager.filter(**{lookup: user}).order_by().values(field)
        for lookup in (users, f"{groups}__user")
    ]


def visible_reports(user: User) -> QuerySet[Report]:
    """One's own, those shared with one, and those that one is asked to review."""
    if not user.is_active:
        return Report.objects.none()
    first, *rest = [
        *_through(Report, "shared_users", "shared_groups", user, "pk"),
        *_through(Role, "users", "groups", user, "report_id"),
        *_through(Approval, "users", "groups", user, "report_id"),
    ]
    return Report.objects.filter(Q(owner=user) | Q(pk__in=first.union(*rest)))


def visible_approvals(user: User) -> QuerySet[Approval]:
    """Every gate but the draft's shows a part of the working, if only to whoever must decide."""
    return Approval.objects.filter(_drafts_and_open_working(user, "pk"))


def visible_revisions(user: User) -> QuerySet[Revision]:
    """Drafts, the plans that one had to decide on, and the rest where the working is open."""
    return Revision.objects.filter(_drafts_and_open_working(user, "revision"))


def visible_comments(user: User) -> QuerySet[Comment]:
    """Whoever may read a draft may read its comments, and add to them."""
    return Comment.objects.filter(revision__in=visible_revisions(user).values("pk"))


def may_resolve(user: User, comment: Comment) -> bool:
    if user.pk in (comment.author_id, comment.report.owner_id):
        return True
    return assigned_approvals(user).filter(report=comment.report_id).exists()


def _drafts_and_open_working(user: User, field_of_approval: str) -> Q:
    is_open = Exists(Report.objects.filter(open_to(user), pk=OuterRef("report")))
    is_assigned = Q(pk__in=assigned_approvals(user).values(field_of_approval))
    in_visible = Q(report__in=visible_reports(user).values("pk"))
    return in_visible & (Q(kind="draft") | is_assigned | Q(is_open))


def assigned_approvals(user: User) -> QuerySet[Approval]:
    """Oldest first, in any status."""
    direct, by_group = _through(Approval, "users", "groups", user, "pk")
    assigned = Approval.objects.filter(pk__in=direct.union(by_group))
    return assigned if user.is_active else assigned.none()


def inbox(user: User) -> QuerySet[Approval]:
    return assigned_approvals(user).filter(status=Approval.Status.PENDING)


def usable_collections(user: User | None) -> QuerySet[Collection]:
    """One's own, the sample, and those shared with one: to search, to open and to ask about."""
    return Collection.objects.filter(Q(owner=user) | Q(is_sample=True) | _granted(user))


def managed_collections(user: User) -> QuerySet[Collection]:
    """Those whose files, name and sharing one may change. Only its owner deletes one."""
    return Collection.objects.filter(Q(owner=user) | _granted(user, level=Grant.Level.MANAGE))


def searched_by(report: Report) -> QuerySet[Collection]:
    """A run goes on without a collection that is no longer shared with its owner."""
    return usable_collections(report.owner).filter(reports=report)


def _granted(user: User | None, **only: str) -> Q:
    if user is None:
        return Q(pk__in=[])
    grants = Grant.objects.filter(Q(users=user) | Q(groups__user=user), **only)
    return Q(pk__in=grants.values("collection"))


def visible_templates(user: User | None) -> QuerySet[Template]:
    return Template.objects.filter(Q(owner=user) | Q(owner=None))


def may_change_template(user: User, template: Template) -> bool:
    return template.owner_id == user.pk or (template.scope == "site" and user.is_superuser)


def private_sources(user: User | None) -> QuerySet[Origin]:
    """What any run has read that is neither on the web nor a file that this user may open.

    That includes deleted files, results from tables or MCP servers, and answers in a tool's place.
    """
    allowed = [f"{FILE}{pk}" for pk in usable_collections(user).values_list("pk", flat=True)]
    off_the_web = Origin.objects.exclude(
        Q(url__startswith="http://") | Q(url__startswith="https://")
    )
    return off_the_web.alias(collection=Left("url", len(FILE) + 36)).exclude(collection__in=allowed)


def open_to(user: User | None) -> Q:
    """The reports whose working this user may see, if they may see the report at all.

    The working is all that a run writes on its way to a draft: checklist, plan, progress, list
    of sources, streamed text and errors. It can repeat anything that the run drew on, so it is
    for those who may see all of that. `reports.workflow.privacy` has what the others get.
    """
    collections = Collection.objects.filter(reports=OuterRef("pk"))
    draws_on_more = (
        Q(Exists(collections.exclude(pk__in=usable_collections(user).values("pk"))))
        | Q(Exists(private_sources(user).filter(report=OuterRef("pk"))))
        # Its collections have been deleted.
        | Q(~Exists(collections), parameters__sources__icontains='"documents"')
        | Q(parameters__sources__icontains=f'"{MCP}')
        # A follow-up holds its parent's question and answer, even once the parent is deleted.
        | Q(parameters__history__0__isnull=False)
    )
    return Q(owner=user) | ~draws_on_more


def is_owner(user: User | None, report: Report) -> bool:
    """None is the command line, which owns what it filed before there was any account."""
    return report.owner_id == (user and user.pk)


def may_see_working(user: User | None, report: Report) -> bool:
    return is_owner(user, report) or Report.objects.filter(open_to(user), pk=report.pk).exists()


def may_see_notes(user: User, report: Report) -> bool:
    """Research notes, and the prompts and results of the trajectory, are the owner's alone."""
    return may_manage(user, report)


def may_manage(user: User, report: Report) -> bool:
    """Cancel, retry, rename, share, delete."""
    return user.is_active and report.owner_id == user.pk


def may_follow_up(user: User, report: Report) -> bool:
    """Its owner, and those with whom it is shared. A reviewer was asked only to review."""
    sharing = Report.objects.filter(Q(shared_users=user) | Q(shared_groups__user=user))
    return may_manage(user, report) or (user.is_active and sharing.filter(pk=report.pk).exists())


def require_owner(user: User, report: Report) -> None:
    if not may_manage(user, report):
        raise NotAllowed("Only the owner of this report can do that.")


def require_administrator(user: User) -> None:
    if not (user.is_active and user.is_superuser):
        raise NotAllowed("Only an administrator can do that.")


def may_reassign(user: User, approval: Approval) -> bool:
    """An owner cannot choose who stands in for a role that the site requires."""
    if user.is_superuser:
        # What waits for an owner's agreement is not taken from an owner who can still give it.
        is_reserved = approval.kind == Approval.Kind.DISCLOSURE and not is_owner(
            user, approval.report
        )
        return user.is_active and not (is_reserved and People.of(approval).members().exists())
    if may_manage(user, approval.report):
        return not approval.report.roles.filter(name=approval.role, required=True).exists()
    return assigned_approvals(user).filter(pk=approval.pk).exists()


def refusals(user: User, approval: Approval) -> dict[str, str]:
    """Why this user cannot take each action of the gate that they cannot take."""
    actions = ACTIONS[approval.kind]
    if not assigned_approvals(user).filter(pk=approval.pk).exists():
        return dict.fromkeys(actions, "This decision is assigned to someone else.")
    reasons = {}
    if approval.payload.get("can_revise") is False:
        reasons["revise"] = AUTHORS_WORDS if approval.payload.get("is_audit") else NO_MODEL
    is_own_draft = approval.kind == Approval.Kind.DRAFT and approval.report.owner_id == user.pk
    if is_own_draft and not Policy.current().allow_self_approval:
        reasons["approve"] = "This site does not let you approve your own report. Reassign it."
    return reasons


def may_ban(user: User, approval: Approval) -> bool:
    """Whoever may edit a draft may ban its sources: removing claims needs no model."""
    is_report = approval.kind == Approval.Kind.DRAFT and not approval.payload.get("is_audit")
    return is_report and "edit" in actions_for(user, approval)


def actions_for(user: User, approval: Approval) -> list[str]:
    """What the user can decide now. It drives both the buttons and the permission."""
    if approval.status != Approval.Status.PENDING:
        return []
    refused = refusals(user, approval)
    return [action for action in ACTIONS[approval.kind] if action not in refused]


def stranded_approvals() -> QuerySet[Approval]:
    """Those that wait for nobody who could approve them. Administrators reassign these."""
    assigned = Q(approvals=OuterRef("pk")) | Q(groups__approvals=OuterRef("pk"))
    members = User.objects.filter(assigned, is_active=True)
    nobody = Q(~Exists(members))
    if not Policy.current().allow_self_approval:
        others = members.exclude(pk=OuterRef("report__owner"))
        nobody |= Q(~Exists(others), kind=Approval.Kind.DRAFT, report__owner__isnull=False)
    return Approval.objects.filter(nobody, status=Approval.Status.PENDING)
