"""Sharing a collection, to use or to manage."""

from django.db import transaction

from agents.text.storable import storable
from reports.errors import NotAllowed
from reports.models import UNFINISHED, Collection, Grant, User
from reports.workflow import access, logbook
from reports.workflow.people import People


def granted(collection: Collection) -> dict[str, list[str]]:
    """The names at each level."""
    names = {grant.level: People.of(grant).names for grant in collection.grants.all()}
    return {level: names.get(level, []) for level in Grant.Level.values}


@transaction.atomic
def share(user: User, collection: Collection, use: list[str], manage: list[str]) -> None:
    """Share it with exactly these users and groups. Whoever manages it may use it too."""
    if not access.managed_collections(user).filter(pk=collection.pk).exists():
        raise NotAllowed("Only those who manage this collection can share it.")
    Collection.objects.select_for_update().get(pk=collection.pk)
    before = granted(collection)
    for level, names in {"use": use, "manage": manage}.items():
        people = People.named(storable(names), level)
        people.assign(collection.grants.get_or_create(level=level)[0])
    if (after := granted(collection)) != before:
        collection.history.create(actor_name=logbook.signature(user), **after)
        # Who may follow a run's working depends on who may open its files.
        for report_id in collection.reports.filter(status__in=UNFINISHED).values_list(
            "pk", flat=True
        ):
            logbook.announce(report_id)
