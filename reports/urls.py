from django.contrib import admin
from django.urls import include, path, re_path

from reports.accounts.views.entrance import admin_login
from reports.mcp.view import endpoint

urlpatterns = [
    path("", include("reports.pages.urls")),
    path("accounts/", include("reports.accounts.urls")),
    path("settings/", include("reports.configuration.urls")),
    path("api/v1/", include("reports.api.urls")),
    re_path(r"^mcp/?$", endpoint),
    path("admin/login/", admin_login),
    path("admin/", admin.site.urls),
]
handler400 = "reports.serving.refusals.bad_request"
handler500 = "reports.serving.refusals.server_error"
