"""The addresses of the REST API on studies."""

from django.urls import path

from annotation.api import annotating

STUDY = "api/v1/studies/<slug:slug>"

urlpatterns = [
    path(f"{STUDY}/next", annotating.next_items, name="api-next"),
    path(f"{STUDY}/items/<str:item>/vote", annotating.vote, name="api-vote"),
    path(f"{STUDY}/items/<str:item>/skip", annotating.skip, name="api-skip"),
    path(f"{STUDY}/items/<str:item>/flag", annotating.flag, name="api-flag"),
]
