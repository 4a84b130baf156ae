from django.contrib.auth.views import LogoutView
from django.urls import path

from reports.accounts.views import entrance, own, people, stranded

urlpatterns = [
    path("login/", entrance.Login.as_view(), name="login"),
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
