from django.urls import path

from reports.pages.configuration import mcp_views, views

urlpatterns = [
    path("", views.settings, name="settings"),
    path("policy/", views.policy, name="policy"),
    path("mcp/", mcp_views.servers, name="mcp_servers"),
    path("mcp/<str:name>/", mcp_views.server, name="mcp_server"),
    path("letterhead/", views.letterhead, name="letterhead"),
    path("plugins/", views.plugins, name="plugins"),
    path("plugins/switch/", views.switch_plugin, name="switch_plugin"),
]
