"""The addresses of the REST API on studies."""

from django.contrib.auth.decorators import login_required
from django.urls import path
from django.views.generic import TemplateView
from drf_spectacular.views import SpectacularJSONAPIView

from annotation.api import annotating, annotators, items, jobs, studies, tokens

STUDY = "api/v1/studies/<slug:slug>"

urlpatterns = [
    path(f"{STUDY}/next", annotating.next_items, name="api-next"),
    path(f"{STUDY}/items/<str:item>/vote", annotating.vote, name="api-vote"),
    path(f"{STUDY}/items/<str:item>/skip", annotating.skip, name="api-skip"),
    path(f"{STUDY}/items/<str:item>/flag", annotating.flag, name="api-flag"),
    path("api/v1/studies", studies.Studies.as_view(), name="api-studies"),
    path(STUDY, studies.OneStudy.as_view(), name="api-study"),
    path(f"{STUDY}/status", studies.Status.as_view(), name="api-study-status"),
    path(f"{STUDY}/progress", studies.Progress.as_view(), name="api-progress"),
    path(f"{STUDY}/items", items.Items.as_view(), name="api-items"),
    path(f"{STUDY}/annotators", annotators.Annotators.as_view(), name="api-annotators"),
    path(f"{STUDY}/annotators/<int:pk>/link", annotators.NewLink.as_view(), name="api-new-link"),
    path(f"{STUDY}/jobs", jobs.Jobs.as_view(), name="api-jobs"),
    path("api/v1/jobs/<int:pk>", jobs.OneJob.as_view(), name="api-job"),
    path("api/v1/jobs/<int:pk>/cancel", jobs.Cancel.as_view(), name="api-job-cancel"),
    path("api/v1/jobs/<int:pk>/resume", jobs.Resume.as_view(), name="api-job-resume"),
    path("api/v1/tokens", tokens.Tokens.as_view(), name="api-tokens"),
    path("api/v1/tokens/<int:pk>", tokens.OneToken.as_view(), name="api-token"),
    path("api/v1/openapi.json", SpectacularJSONAPIView.as_view(), name="api-schema"),
    path("api/", login_required(TemplateView.as_view(template_name="api.html")), name="api-docs"),
]
