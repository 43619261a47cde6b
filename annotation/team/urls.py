"""The addresses for teams and accounts."""

from django.contrib.auth.views import PasswordResetConfirmView
from django.urls import path, reverse_lazy

from annotation.pages.forms import NewPasswordForm
from annotation.team import account_views, api, views

PAGE = "studies/<slug:slug>"
API = "api/v1/studies/<slug:slug>"

reset_password = PasswordResetConfirmView.as_view(
    form_class=NewPasswordForm,
    template_name="team/reset_password.html",
    post_reset_login=True,
    post_reset_login_backend="django.contrib.auth.backends.ModelBackend",
    success_url=reverse_lazy("studies"),
)

urlpatterns = [
    path(f"{PAGE}/team/", views.team, name="team"),
    path(f"{PAGE}/team/<int:pk>/", views.member, name="member"),
    path(f"{PAGE}/team/invitations/<int:pk>/revoke/", views.revoke, name="revoke-invite"),
    path(f"{PAGE}/log/", views.log, name="log"),
    path(f"{PAGE}/settings/archive/", views.archive, name="archive"),
    path("join/team/<slug:token>", views.invitation, name="invitation"),
    path("join/password/<uidb64>/<token>/", reset_password, name="reset-password"),
    path("people/", account_views.people, name="people"),
    path(f"{API}/members", api.Members.as_view(), name="api-members"),
    path(f"{API}/members/<int:pk>", api.Member.as_view(), name="api-member"),
    path(f"{API}/invitations", api.Invites.as_view(), name="api-invites"),
    path(f"{API}/invitations/<int:pk>", api.OneInvite.as_view(), name="api-invite"),
    path(f"{API}/log", api.Log.as_view(), name="api-log"),
    path(f"{API}/archive", api.Archive.as_view(), name="api-archive"),
    path(f"{API}/deletion", api.Deletion.as_view(), name="api-deletion"),
]
