from django.contrib import admin
from django.urls import include, path, re_path

from reports.mcp.view import endpoint
from reports.pages.accounts.entrance import admin_login

urlpatterns = [
    path("", include("reports.pages.urls")),
    path("accounts/", include("reports.pages.accounts.urls")),
    path("settings/", include("reports.pages.configuration.urls")),
    path("api/v1/", include("reports.api.urls")),
    re_path(r"^mcp/?$", endpoint),
    path("admin/login/", admin_login),
    path("admin/", admin.site.urls),
]
handler400 = "reports.serving.refusals.bad_request"
handler500 = "reports.serving.refusals.server_error"
