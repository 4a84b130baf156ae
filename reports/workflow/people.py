"""Finding the users and groups that someone named."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from django.contrib.auth.models import Group
from django.db.models import Q, QuerySet

from reports.errors import Invalid
from reports.models import Report, User
from reports.models.site import Assignees

GROUP_PREFIX = "group:"


@dataclass
class People:
    users: list[User] = field(default_factory=list)
    groups: list[Group] = field(default_factory=list)

    @classmethod
    def of(cls, assignees: Assignees) -> "People":
        return cls(list(assignees.users.all()), list(assignees.groups.all()))

    @classmethod
    def sharing(cls, report: Report) -> "People":
        return cls(list(report.shared_users.all()), list(report.shared_groups.all()))

    @classmethod
    def named(cls, names: Iterable[str], field: str) -> "People":
        """A name is a user's if there is one, else a group's. `group:NAME` is always a group's."""
        people = cls()
        for name in dict.fromkeys(map(str.strip, names)):
            if user := User.objects.filter(username=name, is_active=True).first():
                people.users.append(user)
            elif group := Group.objects.filter(name=name.removeprefix(GROUP_PREFIX)).first():
                people.groups.append(group)
            else:
                raise Invalid(f"There is no active user or group called {name!r}.", field)
        return people

    @property
    def names(self) -> list[str]:
        active = [user.username for user in self.users if user.is_active]
        return active + [GROUP_PREFIX + group.name for group in self.groups]

    def members(self) -> QuerySet[User]:
        named = Q(pk__in=[user.pk for user in self.users]) | Q(groups__in=self.groups)
        return User.objects.filter(named, is_active=True).distinct()

    def assign(self, assignees: Assignees) -> None:
        assignees.users.set(self.users)
        assignees.groups.set(self.groups)
