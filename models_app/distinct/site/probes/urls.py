"""The addresses of probes' pages and API calls."""

from django.urls import path

from models_app.distinct.site.probes import api, views

PAGE = "studies/<slug:slug>/consistency/probes"
API = "api/v1/studies/<slug:slug>/probes"

urlpatterns = [
    path(f"{PAGE}/", views.probes, name="probes"),
    path(f"{PAGE}/<int:pk>/remove/", views.remove_probe, name="remove-probe"),
    path(API, api.Probes.as_view(), name="api-probes"),
    path(f"{API}/<int:pk>", api.OneProbe.as_view(), name="api-probe"),
    path(f"{API}/paraphrase", api.Paraphrase.as_view(), name="api-paraphrase"),
    path(f"{API}/ask", api.Ask.as_view(), name="api-ask-probes"),
]
