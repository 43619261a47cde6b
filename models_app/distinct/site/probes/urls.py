"""The addresses of probes' pages and API calls."""

from django.urls import include, path

from models_app.distinct.site.probes import api, views

_pages = [
    path("probes/", views.probes, name="probes"),
    path("probes/<int:pk>/remove/", views.remove_probe, name="remove-probe"),
]
_api = [
    path("probes", api.Probes.as_view(), name="api-probes"),
    path("probes/<int:pk>", api.OneProbe.as_view(), name="api-probe"),
    path("probes/paraphrase", api.Paraphrase.as_view(), name="api-paraphrase"),
    path("probes/ask", api.Ask.as_view(), name="api-ask-probes"),
]
urlpatterns = [
    path("studies/<slug:slug>/consistency/", include(_pages)),
    path("api/v1/studies/<slug:slug>/", include(_api)),
]
