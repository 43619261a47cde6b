"""The addresses of the shared links."""

from django.urls import path

from annotation.crowd.shared_links import api, views

PAGE = "studies/<slug:slug>/crowd"
API = "api/v1/studies/<slug:slug>"
OPEN, PROLIFIC = {"kind": "open"}, {"kind": "prolific"}

urlpatterns = [
    path("join/open/<slug:key>", views.open_link, name="open-link"),
    path("join/prolific/<slug:key>", views.from_prolific, name="from-prolific"),
    path("annotate/<slug:slug>/link/", views.own_link, name="own-link"),
    path(f"{PAGE}/open-link/", views.settings, OPEN, name="open-link-settings"),
    path(f"{PAGE}/prolific/link/", views.settings, PROLIFIC, name="prolific-link-settings"),
    path(f"{API}/open-link", api.OneEntrance.as_view(), OPEN, name="api-open-link"),
    path(f"{API}/prolific/link", api.OneEntrance.as_view(), PROLIFIC, name="api-prolific-link"),
]
