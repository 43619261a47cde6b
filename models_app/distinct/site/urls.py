"""The addresses of the consistency pages and their API."""

from django.urls import include, path

from models_app.distinct.site import api, views

_pages = [
    path("", views.consistency, name="consistency"),
    path("runs/<int:pk>/", views.consistency, name="consistency-run"),
    path("runs/<int:pk>/study/", views.send_to_people, name="consistency-to-people"),
]
_api = [
    path("consistency", api.Runs.as_view(), name="api-consistency"),
    path("consistency/<int:pk>", api.OneRun.as_view(), name="api-consistency-run"),
    path("consistency/<int:pk>/findings", api.Findings.as_view(), name="api-findings"),
    path(
        "consistency/<int:pk>/study", api.SendToPeople.as_view(), name="api-consistency-to-people"
    ),
]
urlpatterns = [
    path("studies/<slug:slug>/consistency/", include(_pages)),
    path("api/v1/studies/<slug:slug>/", include(_api)),
    path("", include("models_app.distinct.site.probes.urls")),
    path("", include("models_app.distinct.site.personas.urls")),
]
