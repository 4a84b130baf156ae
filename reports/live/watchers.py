"""One socket's place in a stream, and the messages that wait for it."""

import asyncio
from collections import deque
from dataclasses import dataclass, field
from uuid import UUID

from reports.accounts.credentials import Credential
from reports.live.reading import News

# The credential is no longer valid, and the report can no longer be seen.
LOGGED_OUT, GONE = 4401, 4404
LONGEST_BACKLOG = 200


@dataclass(eq=False)
class Watcher:
    """Watches a report, or with no `report_id` the inbox.

    Nothing is queued for one that is slow or in doubt. It keeps its `cursor`, and the database
    holds the rest until it is ready again.
    """

    credential: Credential
    user_id: int
    report_id: UUID | None
    sees_working: bool = False
    cursor: int = 0
    doubts: int = 0
    checked_at: float = 0
    history_id: int | None = None
    close_code: int | None = None
    backlog: deque[str] = field(default_factory=deque)
    stirred: asyncio.Event = field(default_factory=asyncio.Event)
    _state: str = ""
    _owes_state: bool = False

    @property
    def is_ready(self) -> bool:
        return not (self.doubts or self.close_code) and len(self.backlog) < LONGEST_BACKLOG

    @property
    def is_live(self) -> bool:
        """Whether its replay is over, so that no old event can follow newer draft text."""
        return bool(self._state)

    def send(self, *messages: str) -> None:
        self.backlog.extend(messages)
        self.stirred.set()

    def send_state(self, message: str) -> None:
        """Send a status or a count, unless it says nothing new."""
        if message != self._state or self._owes_state:
            self._state, self._owes_state = message, False
            self.send(message)

    def take(self, news: News) -> bool:
        """Queue what it has not had yet, and say whether that brings it up to date."""
        if self.cursor < news.after:
            return False
        shown = news.events if self.sees_working else news.veiled_events
        if events := shown[self.cursor - news.after :]:
            self.cursor, self._owes_state = self.cursor + len(events), True
            self.send(*events)
        if self.cursor < news.last_seq:
            return False
        self.send_state(news.status if self.sees_working else news.veiled_status)
        return True

    def close(self, code: int) -> None:
        self.close_code = code
        self.backlog.clear()
        self.stirred.set()
