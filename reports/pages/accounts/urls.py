from django.contrib.auth.views import LogoutView
from django.urls import path, re_path

from reports.accounts.sso import flow
from reports.pages.accounts import entrance, own, people, stranded

urlpatterns = [
    path("login/", entrance.Login.as_view(), name="login"),
    path("login/<str:secret>/", entrance.login_by_link, name="login_link"),
    path("oidc/", flow.start, name="single_sign_on"),
    # allauth looks this address up by its name and argument.
    re_path(r"^(?P<provider_id>oidc)/callback/$", flow.callback, name="openid_connect_callback"),
    path("logout/", LogoutView.as_view(), name="logout"),
    path("join/<str:secret>/", entrance.join, name="join"),
    path("reset/", entrance.forgot_password, name="password_reset"),
    path(
        "reset/<uidb64>/<token>/", entrance.ChoosePassword.as_view(), name="password_reset_confirm"
    ),
    path("", own.account, name="account"),
    path("tokens/<int:pk>/revoke/", own.revoke_token, name="revoke_token"),
    path("people/", people.people, name="people"),
    path("people/<int:pk>/", people.person, name="person"),
    path("stranded/", stranded.stranded, name="stranded"),
    path("invitations/<int:pk>/withdraw/", people.withdraw_invitation, name="withdraw_invitation"),
]
