"""The Django admin. It changes reports only through `reports.workflow`, and shows only theirs."""

import allauth.account.admin
import allauth.socialaccount.admin  # noqa: F401
from django.apps import apps
from django.contrib import admin

from reports.admin import approvals, notifications, people, reports

__all__ = ["approvals", "notifications", "people", "reports"]

admin.site.site_header = admin.site.site_title = "Footnote administration"
admin.site.index_title = "Records"

# Single sign-on is set up by settings, and its links are undone on the People page.
for model in apps.get_models():
    if model.__module__.startswith("allauth.") and admin.site.is_registered(model):
        admin.site.unregister(model)
