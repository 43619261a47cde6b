"""The addresses of owners' and researchers' pages."""

from django.contrib.auth.views import LoginView, LogoutView
from django.urls import path

from annotation.pages import account, annotators, items, jobs, studies

STUDY = "studies/<slug:slug>"

urlpatterns = [
    path("", studies.studies, name="studies"),
    path("sign-in/", LoginView.as_view(template_name="accounts/sign_in.html"), name="sign-in"),
    path("sign-out/", LogoutView.as_view(), name="sign-out"),
    path("account/", account.account, name="account"),
    path("account/tokens/<int:pk>/revoke/", account.revoke_token, name="revoke-token"),
    path("new-study/", studies.new_study, name="new-study"),
    path(f"{STUDY}/", studies.overview, name="study"),
    path(f"{STUDY}/status/", studies.status, name="study-status"),
    path(f"{STUDY}/settings/", studies.settings, name="settings"),
    path(f"{STUDY}/items/", items.items, name="items"),
    path(f"{STUDY}/items/<int:pk>/", items.item, name="item"),
    path(f"{STUDY}/annotators/", annotators.annotators, name="annotators"),
    path(f"{STUDY}/annotators/<int:pk>/link/", annotators.new_link, name="new-link"),
    path(f"{STUDY}/jobs/", jobs.jobs, name="jobs"),
    path("jobs/<int:pk>/", jobs.job, name="job"),
    path("jobs/<int:pk>/progress/", jobs.job_progress, name="job-progress"),
]
