import signal
import threading
import webbrowser
from argparse import ArgumentParser
from contextlib import suppress
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand
from django.db import connection
from django.urls import reverse

from reports.accounts.invitations import invite
from reports.accounts.links import join_link
from reports.configuration import environment
from reports.configuration.current import config_without_database
from reports.database.preparing import prepare, whereabouts
from reports.models import User
from reports.runner.crew import head_start
from reports.serving.server import WebServer, address_of, listen


class Command(BaseCommand):
    help = "Serve the pages and the API, and carry out runs."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help="default: %(default)s")
        parser.add_argument("--port", type=int, default=8000, help="default: %(default)s")
        parser.add_argument("--no-browser", action="store_true", help="do not open a browser")

    def handle(self, *, host: str, port: int, no_browser: bool, **options: Any) -> None:
        config_without_database()
        with listen(host, port) as listener, head_start(listener):
            address = address_of(host, listener.getsockname()[1])
            settings.PUBLIC_URL = environment.public_url() or address
            settings.ALLOWED_HOSTS.append(environment.host_of(address))
            prepare()
            link = self.first_account_link()
            connection.close()

            server = WebServer(lambda: self.announce(address, link, not no_browser))
            # Once it has shut down, uvicorn raises the signal again. That is a clean stop.
            signal.signal(signal.SIGTERM, signal.default_int_handler)
            with suppress(KeyboardInterrupt):
                server.run([listener])

    def first_account_link(self) -> str:
        # Reversing also loads every view, so that the first visitor does not wait for that.
        reverse("login")
        return "" if User.objects.exists() else join_link(invite(by=None))

    def announce(self, address: str, link: str, open_browser: bool) -> None:
        public = settings.PUBLIC_URL
        behind = "" if public == address else f" (listening on {address})"
        lines = [f"Footnote is running at {public}{behind}", f"Its data is in {whereabouts()}"]
        if link:
            lines.append(f"Create the first account with this one-time link:\n\n  {link}\n")
        self.stdout.write("\n".join([*lines, "Press Ctrl-C to stop."]))
        self.stdout.flush()
        if open_browser:
            threading.Thread(target=_open_in_window, args=[link or public], daemon=True).start()


def _open_in_window(url: str) -> None:
    with suppress(webbrowser.Error):
        # A text browser, such as lynx on a server, would take over the terminal.
        if type(webbrowser.get()) is not webbrowser.GenericBrowser:
            webbrowser.open(url)
