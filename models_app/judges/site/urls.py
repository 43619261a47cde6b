"""The addresses of grading."""

from django.urls import path

from models_app.judges.site import api, views

PAGE = "studies/<slug:slug>/grading"
API = "api/v1/studies/<slug:slug>"

urlpatterns = [
    path(f"{PAGE}/", views.grading, name="grading"),
    path(f"{PAGE}/<int:pk>/", views.grading, name="grading-run"),
    path(f"{PAGE}/<int:pk>/download/", views.download, name="download-grader"),
    path(f"{API}/gradings", api.Gradings.as_view(), name="api-gradings"),
    path(f"{API}/gradings/<int:pk>/download", api.SavedGrader.as_view(), name="api-saved-grader"),
    path(f"{API}/runs/<int:pk>/predictions", api.Predictions.as_view(), name="api-predictions"),
]
