from argparse import ArgumentParser
from typing import Any

from django.core.management.base import BaseCommand

from agents.text.storable import storable
from reports.accounts import links
from reports.database.preparing import prepare
from reports.errors import Invalid
from reports.models import User


class Command(BaseCommand):
    help = "Print a link that logs a user in once, within 15 minutes, with no password or provider."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("username", metavar="USER")

    def handle(self, *, username: str, **options: Any) -> None:
        prepare()
        user = User.objects.filter(username=User.normalize_username(storable(username))).first()
        if user is None:
            administrators = User.objects.filter(is_superuser=True, is_active=True)
            names = ", ".join(administrators.values_list("username", flat=True)) or "none"
            raise Invalid(f"There is no user called {username!r}. Administrators: {names}.")
        if not user.is_active:
            raise Invalid(f"{username} is deactivated. Reactivate them on the People page.")
        self.stdout.write(links.login_link(user))
