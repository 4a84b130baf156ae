"""Progress events and the trajectory, which doubles as a record of what is already paid for."""

import asyncio
import time
from collections import defaultdict
from collections.abc import Awaitable, Callable
from typing import Any, TypeVar

from langchain_core.runnables.config import var_child_runnable_config

from agents.config import Config
from agents.errors import FootnoteError
from agents.journal.budget import Budget
from agents.journal.ledger import Ledger
from agents.journal.steps import Event, Step, fingerprint
from agents.text.labels import ENGLISH
from agents.text.storable import storable

T = TypeVar("T")


def place() -> str:
    """The graph task now running. It has the same name when it runs again after a restart."""
    config = var_child_runnable_config.get() or {}
    return str(config.get("configurable", {}).get("checkpoint_ns", ""))


class Journal:
    def __init__(self, config: Config, ledger: Ledger, budget: Budget) -> None:
        self._config, self._ledger, self.budget = config, ledger, budget
        self.owner = ledger.owner
        self._done = {step.key: step for step in ledger.steps if step.key}
        self._failed = [step for step in ledger.steps if step.error]
        self._locks: dict[str, asyncio.Lock] = defaultdict(asyncio.Lock)

    def emit(self, type: str, message: str, agent: str = "", /, **data: Any) -> None:
        """Report progress. A task that runs again does not report the same thing again."""
        self._emit(place(), type, message, agent, data)

    def emit_once(self, type: str, message: str, agent: str = "", /, **data: Any) -> None:
        """Report something once in the whole run, whoever comes across it."""
        self._emit("", type, message, agent, data)

    def note(self, label: str, /, **values: str) -> None:
        """Keep one of the report's limits, for the reader at its end."""
        note = self.clean({"label": label, "values": values})
        if note not in self._ledger.notes:
            self._ledger.notes.append(note)
            message = ENGLISH[label].format(**values) if label in ENGLISH else label
            self.emit_once("note", message, **note)

    def record(self, step: Step) -> None:
        if step.key in self._done:
            return
        step.input, step.output, step.error = self.clean([step.input, step.output, step.error])
        if step.key:
            self._done[step.key] = step
        elif step.error:
            self._failed.append(step)
        self.budget.count(step)
        self._ledger.add_step(step, self.budget.usage)

    async def once(self, step: Step, call: Callable[[Step], Awaitable[T]], *salt: object) -> T:
        """Make a call and record it, or replay its output if the run has made it before."""
        key = fingerprint(step.kind, step.name, step.input, salt)
        async with self._locks[key]:
            if key not in self._done:
                started = time.monotonic()
                try:
                    step.output, step.key = await call(step), key
                except FootnoteError as error:
                    step.error = str(error)
                    raise
                finally:
                    step.seconds = round(time.monotonic() - started, 3)
                    if step.key or step.error:
                        self.record(step)
            output: T = self._done[key].output
            return output

    def finished(self, kind: str) -> list[Step]:
        return [step for step in self._done.values() if step.kind == kind]

    def failed(self, kind: str) -> list[Step]:
        return [step for step in self._failed if step.kind == kind]

    def clean(self, value: Any) -> Any:
        """Plain data with no service key in it, and nothing that a database would refuse."""
        return storable(value, self._config.redact)

    def _emit(self, where: str, type: str, message: str, agent: str, data: dict[str, Any]) -> None:
        message, data = self.clean([message, data])
        key = fingerprint(where, type, message, agent if where else "")
        self._ledger.add_event(Event(key, type, agent, message, data))
