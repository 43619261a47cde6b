"""The addresses of a study's judges."""

from django.urls import path

from models_app.judges.site import api, views

PAGE = "studies/<slug:slug>/grading"
API = "api/v1/studies/<slug:slug>"

urlpatterns = [
    path(f"{PAGE}/", views.judges, name="grading"),
    path(f"{PAGE}/<int:pk>/", views.judges, name="grading-run"),
    path(f"{PAGE}/<int:pk>/use/", views.change, name="use-judge"),
    path(f"{PAGE}/<int:pk>/delete/", views.change, {"delete": True}, name="delete-judge"),
    path(f"{PAGE}/<int:pk>/download/", views.download, name="download-grader"),
    path(f"{API}/gradings", api.Gradings.as_view(), name="api-gradings"),
    path(f"{API}/gradings/cost", api.JudgeCost.as_view(), name="api-judge-cost"),
    path(f"{API}/gradings/<int:pk>", api.Grading.as_view(), name="api-grading"),
    path(f"{API}/gradings/<int:pk>/use", api.Use.as_view(), name="api-use-judge"),
    path(f"{API}/gradings/<int:pk>/download", api.SavedGrader.as_view(), name="api-saved-grader"),
    path(f"{API}/runs/<int:pk>/predictions", api.Predictions.as_view(), name="api-predictions"),
]
