"""Filing a report: a new one, a follow-up, or a copy."""

from typing import Any

from django.db import transaction

from agents.asking.request import Request
from agents.kit.contracts import Source, Strategy
from agents.text.storable import storable
from reports.configuration.mcp_servers import registry_for
from reports.errors import Conflict, Invalid, NotAllowed
from reports.fulltext import report_terms
from reports.models import (
    Collection,
    Comparison,
    Policy,
    Report,
    RequiredRole,
    User,
)
from reports.signals import work_arrived
from reports.workflow import logbook, templates
from reports.workflow.access import is_owner, may_follow_up, usable_collections
from reports.workflow.budgets import require_funds, require_room
from reports.workflow.inheritance import Inheritance, is_borrowed
from reports.workflow.orders import DOCUMENTS, INFERABLE, Order, complete
from reports.workflow.people import People

MOST_ROLES, LONGEST_ROLE = 20, 50
NOT_SHARED = "Only its owner, and those with whom it is shared, can follow a report up."


def file_report(
    owner: User | None,
    order: Order,
    *,
    parent: Report | None = None,
    comparison: Comparison | None = None,
    worker: str = "",
    audit: Request | None = None,
) -> Report:
    """Check the order and queue its run. With `worker`, that process runs it itself.

    An `audit` comes with its request complete.
    """
    if template := templates.named(owner, order.template) if order.template else None:
        order = templates.filled(order, template)
    order = Order.model_validate(storable(order.model_dump()))
    registry, policy = registry_for(owner), Policy.current()
    earlier = parent.request if parent else None
    borrows = parent is not None and is_borrowed(parent, owner)
    request = audit or complete(order, registry, earlier, is_borrowed=borrows)
    if template:
        templates.shape(request, template)
    collections = _collections(owner, order)
    if registry.config.has_model if audit else registry.get(Strategy, request.strategy).needs_model:
        require_funds(owner, request, registry.config)
    required = {role.name: People.of(role) for role in RequiredRole.objects.all()}
    roles = _roles(order, required)
    gates = [*request.gates, *policy.required_gates, *(["draft"] if roles else [])]
    request.gates = list(dict.fromkeys(gates))
    if "draft" in gates and not policy.allow_self_approval:
        roles = roles or {"reviewer": _stand_ins(owner, policy)}
    for name, people in roles.items():
        if name in required and not people.members().exists():
            raise Invalid(
                f"This site requires a sign-off for {name}, and nobody can give it. "
                "An administrator can name someone under Policy and budgets."
            )
        require_approver(people, owner, f"the role {name}", "reviewers")
    request.roles = list(roles)
    inheritance = Inheritance(parent, owner, collections, request.sources) if parent else None
    if inheritance:
        request.history, request.memory = inheritance.history(), inheritance.memory()
        request.banned = inheritance.banned()

    with transaction.atomic():
        require_room(owner, registry.config)
        report = Report.objects.create(
            owner=owner,
            question=request.question,
            strategy=request.strategy,
            parameters=request.model_dump(mode="json", exclude={"question", "strategy"}),
            parent=parent,
            comparison=comparison,
            worker=worker,
            terms=report_terms("", request.question, {}),
        )
        report.collections.add(*collections)
        for name, people in roles.items():
            people.assign(report.roles.create(name=name, required=name in required))
        if inheritance:
            inheritance.copy_to(report)
        logbook.remember(
            report, owner, "requested", comment=f"Template: {template}" * bool(template)
        )
        if parent and not is_owner(owner, parent):
            # The question is the asker's own, so the parent's readers learn only that there is one.
            logbook.remember(parent, owner, "followed_up")
        way = "as an audit" if audit else f"with the {request.strategy} strategy"
        logbook.log(report, "queued", f"Queued {way}.")
        transaction.on_commit(work_arrived.set)
    return report


def follow_up(user: User, report: Report, question: str, **changes: Any) -> Report:
    """A new report that remembers this conversation and starts from its evidence.

    It is ordered as this one was, but for the `changes`.
    """
    if not may_follow_up(user, report):
        raise NotAllowed(NOT_SHARED)
    if report.withdrawal:
        raise Conflict("This report is withdrawn, so nothing can build on it.")
    if not report.document_id:
        raise Conflict("Only a finished report takes follow-up questions.")
    order = follow_up_order(user, report).model_copy(update={"question": question})
    if changes.get("strategy", order.strategy) != order.strategy:
        changes["options"] = {}
    return file_report(user, order.model_copy(update=changes), parent=report)


def follow_up_order(user: User, report: Report) -> Order:
    """The report's choices. Someone else keeps those that are open to them, and no reviewers."""
    order = order_of(report, template=None, **dict.fromkeys(INFERABLE))
    if is_owner(user, report):
        return order
    registry, usable = registry_for(user), usable_collections(user).filter(reports=report)
    order.collections, order.reviewers = list(usable.values_list("pk", flat=True)), {}
    # With no source left, a question about private files must not go to the web unasked.
    order.sources = [name for name in order.sources if name in registry.ready(Source)] or [
        DOCUMENTS
    ]
    strategy = registry.ready(Strategy).get(order.strategy or "")
    if not strategy or (strategy.needs_tables and not order.collections):
        order.strategy, order.options = None, {}
    return order


def order_of(report: Report, **changes: Any) -> Order:
    """The order that asks for the same report again."""
    request = report.request
    same = request.model_dump(include=set(Order.model_fields)) | request.filters.model_dump()
    if not request.history:
        # What was read from the question is read from it again, edited or not.
        same |= dict.fromkeys(request.inferred)
    if request.is_audit:
        same |= {"strategy": None, "options": {}, "words": None}
    same["collections"] = list(report.collections.values_list("pk", flat=True))
    same["reviewers"] = {r.name: People.of(r).names for r in report.roles.filter(required=False)}
    return Order.model_validate(same | changes)


def require_approver(people: People, owner: User | None, what: str, field: str) -> None:
    """Refuse a sign-off that nobody would be able to give."""
    members = people.members()
    if owner and not Policy.current().allow_self_approval:
        members = members.exclude(pk=owner.pk)
    if not members.exists():
        raise Invalid(
            f"Nobody could approve for {what}. Name an active user or a group with members; "
            "where the site forbids approving one's own report, someone other than its owner.",
            field,
        )


def _collections(owner: User | None, order: Order) -> list[Collection]:
    found = list(usable_collections(owner).filter(pk__in=order.collections))
    if missing := set(order.collections) - {collection.pk for collection in found}:
        raise Invalid(f"You have no collection {missing.pop()}.", "collections")
    return found


def _roles(order: Order, required: dict[str, People]) -> dict[str, People]:
    names = [name.strip() for name in order.reviewers]
    if len(names) > MOST_ROLES or not all(0 < len(name) <= LONGEST_ROLE for name in names):
        message = f"Name up to {MOST_ROLES} roles, each of 1 to {LONGEST_ROLE} characters."
        raise Invalid(message, "reviewers")
    roles = dict(required)
    for name, listed in zip(names, order.reviewers.values(), strict=True):
        people = People.named(listed, "reviewers")
        if name not in roles:
            roles[name] = people
        elif name not in required:
            raise Invalid(f"The role {name} is named twice.", "reviewers")
        elif people.members().exclude(pk__in=required[name].members()).exists():
            message = f"An administrator chooses who signs for {name}. Leave that role out."
            raise Invalid(message, "reviewers")
    return roles


def _stand_ins(owner: User | None, policy: Policy) -> People:
    """Who signs when the owner may not and has named nobody."""
    if "draft" not in policy.required_gates:
        raise Invalid(
            "You cannot approve your own report on this site: name a reviewer.", "reviewers"
        )
    return People([admin for admin in User.objects.filter(is_superuser=True) if admin != owner])
