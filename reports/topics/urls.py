"""The addresses of a study's topics."""

from django.urls import include, path, re_path

from reports.topics import api, views

pages = [
    path("", views.topics, name="topics"),
    path("<int:pk>/", views.topics, name="topic-run"),
    path("<int:pk>/items/", views.items, name="topic-items"),
    path("<int:pk>/delete/", views.delete, name="topic-delete"),
    re_path(r"^(?P<pk>\d{1,18})/(?P<kind>html|latex|svg)$", views.file, name="topic-file"),
]
API = "api/v1/studies/<slug:slug>/topics"

urlpatterns = [
    path("studies/<slug:slug>/topics/", include(pages)),
    path(API, api.Runs.as_view(), name="api-topics"),
    path(f"{API}/<int:pk>", api.OneRun.as_view(), name="api-topic-run"),
    path(f"{API}/<int:pk>/predictions", api.Predictions.as_view(), name="api-topic-predictions"),
    path(f"{API}/<int:pk>/comparison", api.Comparison.as_view(), name="api-topic-comparison"),
]
