"""The addresses of the topics API. Its pages are documents, and so are in `reports.topics`."""

from django.urls import path

from models_app.judges.site.api import Predictions
from models_app.topics.site import api

API = "api/v1/studies/<slug:slug>/topics"

urlpatterns = [
    path(API, api.Runs.as_view(), name="api-topics"),
    path(f"{API}/<int:pk>", api.OneRun.as_view(), name="api-topic-run"),
    path(f"{API}/<int:pk>/predictions", Predictions.as_view(), name="api-topic-predictions"),
    path(f"{API}/<int:pk>/comparison", api.Comparison.as_view(), name="api-topic-comparison"),
]
