import asyncio
import signal
from contextlib import suppress
from typing import Any

from django.core.management.base import BaseCommand

from reports.database.preparing import prepare


class Command(BaseCommand):
    help = "Carry out runs, without serving pages."
    requires_system_checks = []

    def handle(self, **options: Any) -> None:
        prepare()
        # A stop by a service manager takes the same way out as Ctrl-C.
        signal.signal(signal.SIGTERM, lambda *_: signal.raise_signal(signal.SIGINT))
        signal.signal(signal.SIGINT, signal.default_int_handler)
        with suppress(KeyboardInterrupt):
            asyncio.run(self.work())

    async def work(self) -> None:
        from reports.live.relay import relaying
        from reports.runner.service import working

        async with relaying(), working():
            self.stdout.write("The worker is ready. Press Ctrl-C to stop.")
            self.stdout.flush()
            await asyncio.Event().wait()
