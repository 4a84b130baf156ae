from argparse import ArgumentParser
from typing import Any

from django.core.exceptions import ValidationError
from django.core.management.base import BaseCommand

from agents.text.storable import storable
from reports.accounts import invitations, tokens
from reports.database.preparing import prepare
from reports.errors import Invalid
from reports.models import User


class Command(BaseCommand):
    help = "Print a new API token for a user."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("username", metavar="USER")
        parser.add_argument(
            "--create",
            action="store_true",
            help="make the user if there is none; the first account is an administrator",
        )

    def handle(self, *, username: str, create: bool, **options: Any) -> None:
        prepare()
        username = User.normalize_username(storable(username))
        user = User.objects.filter(username=username).first()
        if user is None and not create:
            raise Invalid(f"There is no user called {username!r}. Add --create to make one.")
        user = user or _create(username)
        if not user.is_active:
            raise Invalid(f"{username} is deactivated. Reactivate them on the People page.")
        self.stdout.write(tokens.issue(user, "Command line"))


def _create(username: str) -> User:
    user = User(username=username)
    user.set_unusable_password()
    try:
        user.clean_fields()
    except ValidationError as error:
        raise Invalid(f"{username!r} cannot be a username. {error.messages[0]}") from None
    return invitations.enrol(user)
