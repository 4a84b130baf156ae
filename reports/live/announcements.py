"""Gathering the signals of any thread into batches for an event loop."""

import asyncio
import threading
from collections.abc import Callable, Container
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Self
from uuid import UUID

from django.contrib.auth import SESSION_KEY
from django.contrib.auth.models import Group
from django.contrib.sessions.models import Session
from django.db import transaction
from django.db.models.signals import m2m_changed, post_delete, post_save, pre_delete
from django.dispatch import Signal, receiver

from reports import signals
from reports.models import Token, User

GATHER_DRAFTS = 0.1


@dataclass
class Announcements:
    """Repeats collapse, so a batch stays small however long it waits."""

    reports: set[UUID] = field(default_factory=set)
    drafts: dict[tuple[UUID, int], tuple[str, str]] = field(default_factory=dict)
    users: set[int] = field(default_factory=set)
    inbox: bool = False

    def __bool__(self) -> bool:
        return bool(self.reports or self.drafts or self.users or self.inbox)

    def merge(self, later: Self) -> None:
        self.reports |= later.reports
        self.drafts |= later.drafts
        self.users |= later.users
        self.inbox |= later.inbox

    def as_message(self) -> dict[str, Any]:
        return {
            "reports": list(map(str, self.reports)),
            "drafts": [[str(pk), part, *texts] for (pk, part), texts in self.drafts.items()],
            "users": list(self.users),
            "inbox": self.inbox,
        }

    @classmethod
    def from_message(cls, message: dict[str, Any]) -> Self:
        return cls(
            set(map(UUID, message["reports"])),
            {(UUID(pk), part): (heading, text) for pk, part, heading, text in message["drafts"]},
            set(message["users"]),
            message["inbox"],
        )


class Listener:
    """Hands this process's announcements to `hear` on the running loop, or those `wanted`."""

    def __init__(
        self, hear: Callable[[Announcements], None], wanted: Container[UUID | None] | None = None
    ) -> None:
        self._loop, self._hear, self._wanted = asyncio.get_running_loop(), hear, wanted
        self._lock = threading.Lock()
        self._gathered = Announcements()
        self._scheduled: set[float] = set()
        self._receivers: dict[Signal, Callable[..., None]] = {
            signals.progressed: self._progressed,
            signals.drafting: self._drafting,
            signals.inbox_changed: self._inbox_changed,
            signals.access_changed: self._access_changed,
        }

    def connect(self) -> None:
        for signal, method in self._receivers.items():
            signal.connect(method)

    def disconnect(self) -> None:
        for signal, method in self._receivers.items():
            signal.disconnect(method)

    def _progressed(self, report_id: UUID, **_: Any) -> None:
        if self._wanted is None or report_id in self._wanted:
            self._add(Announcements(reports={report_id}))

    def _drafting(self, report_id: UUID, part: int, heading: str, text: str, **_: Any) -> None:
        if self._wanted is None or report_id in self._wanted:
            self._add(Announcements(drafts={(report_id, part): (heading, text)}), GATHER_DRAFTS)

    def _inbox_changed(self, **_: Any) -> None:
        self._add(Announcements(inbox=True))

    def _access_changed(self, user_ids: set[int], **_: Any) -> None:
        self._add(Announcements(users=user_ids))

    def _add(self, news: Announcements, delay: float = 0) -> None:
        with self._lock:
            self._gathered.merge(news)
            if delay in self._scheduled:
                return
            self._scheduled.add(delay)
        with suppress(RuntimeError):  # The loop has closed.
            self._loop.call_soon_threadsafe(self._loop.call_later, delay, self._hand_over, delay)

    def _hand_over(self, delay: float) -> None:
        with self._lock:
            self._scheduled.remove(delay)
            gathered, self._gathered = self._gathered, Announcements()
        if gathered:
            self._hear(gathered)


def _announce_access(user_ids: set[int]) -> None:
    transaction.on_commit(partial(signals.access_changed.send_robust, User, user_ids=user_ids))


@receiver(post_save, sender=User)
def account_changed(instance: User, **_: Any) -> None:
    _announce_access({instance.pk})


@receiver(post_delete, sender=Token)
def token_revoked(instance: Token, **_: Any) -> None:
    _announce_access({instance.user_id})


@receiver(post_delete, sender=Session)
def logged_out(instance: Session, **_: Any) -> None:
    if user_id := instance.get_decoded().get(SESSION_KEY):
        _announce_access({int(user_id)})


@receiver(m2m_changed, sender=User.groups.through)
def groups_changed(instance: Any, action: str, pk_set: set[int] | None, **_: Any) -> None:
    if action.startswith("post_"):
        _announce_access({instance.pk} if isinstance(instance, User) else set(pk_set or ()))


@receiver(pre_delete, sender=Group)
def group_deleted(instance: Group, **_: Any) -> None:
    _announce_access(set(User.objects.filter(groups=instance).values_list("pk", flat=True)))
