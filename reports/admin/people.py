"""Users, their budgets and their groups."""

from typing import Any

from django.contrib import admin
from django.contrib.auth import admin as auth_admin
from django.contrib.auth.models import Group
from django.db.models import OuterRef, QuerySet, Subquery
from django.http import HttpRequest

from reports.accounts.guards import ONLY_ANOTHER, OWN_STANDING
from reports.admin.base import user_of
from reports.models import UNFINISHED, Approval, Report, RequiredRole, Role, Spending, User
from reports.workflow.people import People


@admin.register(User)
class UserAdmin(auth_admin.UserAdmin):
    list_display = ("username", "email", "is_active", "is_superuser", "tokens_used", "cost_used")
    fieldsets = (
        (None, {"fields": ("username", "password", "first_name", "last_name", "email")}),
        ("Access", {"fields": ("is_active", "is_staff", "is_superuser", "groups")}),
        ("Budget", {"fields": ("monthly_tokens", "monthly_cost", "tokens_used", "cost_used")}),
        ("Dates", {"fields": ("last_login", "date_joined")}),
    )
    readonly_fields = ("tokens_used", "cost_used", "last_login", "date_joined")

    def get_queryset(self, request: HttpRequest) -> QuerySet[User]:
        from reports.workflow.budgets import this_month

        spent = Spending.objects.filter(user=OuterRef("pk"), month=this_month())
        totals = {f"spent_{name}": Subquery(spent.values(name)) for name in ("tokens", "cost")}
        return super().get_queryset(request).annotate(**totals)

    def get_form(self, request: HttpRequest, obj: Any = None, *args: Any, **kwargs: Any) -> Any:
        form: Any = super().get_form(request, obj, *args, **kwargs)

        class Guarded(form):
            def clean(self) -> Any:
                cleaned = super().clean()
                if obj == request.user:
                    for name in set(self.changed_data) & set(OWN_STANDING):
                        self.add_error(name, ONLY_ANOTHER)
                return cleaned

        return Guarded

    def formfield_for_dbfield(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        if db_field.name == "monthly_cost":
            kwargs["min_value"] = 0
        return super().formfield_for_dbfield(db_field, request, **kwargs)

    def lookup_allowed(self, lookup: str, value: str, request: HttpRequest | None = None) -> bool:
        return lookup.removesuffix("__exact").removesuffix("__id") in self.list_filter

    def has_view_permission(self, request: HttpRequest, obj: User | None = None) -> bool:
        return user_of(request).is_superuser

    def has_change_permission(self, request: HttpRequest, obj: User | None = None) -> bool:
        """Django would let a group's permission do, and its members unseat the administrators."""
        return user_of(request).is_superuser

    def has_delete_permission(self, request: HttpRequest, obj: User | None = None) -> bool:
        """Users are deactivated instead, which keeps what they signed."""
        return False

    @admin.display(description="Tokens this month", ordering="spent_tokens")
    def tokens_used(self, user: Any) -> str:
        return f"{user.spent_tokens or 0:,}"

    @admin.display(description="Known cost this month", ordering="spent_cost")
    def cost_used(self, user: Any) -> str:
        return f"${user.spent_cost or 0:,.2f}"


admin.site.unregister(Group)


@admin.register(Group)
class GroupAdmin(auth_admin.GroupAdmin):
    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """Say what depends on the groups. Django would list the rows of its link tables."""
        groups = list(objs)
        listed = [part for g in groups for part in (f"Group: {g}", _dependents(g)) if part]
        protected = []
        for role in RequiredRole.objects.filter(groups__in=groups).distinct():
            people = People.of(role)
            people.groups = [group for group in people.groups if group not in groups]
            if not people.members().exists():
                protected.append(
                    f"The compulsory role {role}. Nobody else signs for it, so no report could be "
                    "requested. First name someone under Policy and budgets."
                )
        return listed, {"groups": len(groups)}, set(), protected


def _dependents(group: Group) -> list[str]:
    pending = Approval.objects.filter(groups=group, status=Approval.Status.PENDING)
    counts = {
        "Members": User.objects.filter(groups=group),
        "Pending approvals, which go to Stranded approvals if nobody else can decide them": pending,
        "Roles that it signs for in unfinished reports": Role.objects.filter(
            groups=group, report__status__in=UNFINISHED
        ),
        "Compulsory roles that it signs for": RequiredRole.objects.filter(groups=group),
        "Reports that are shared with it": Report.objects.filter(shared_groups=group),
    }
    return [
        f"Kept, but without this group. {what}: {count}"
        for what, rows in counts.items()
        if (count := rows.count())
    ]
