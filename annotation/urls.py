"""The addresses of the annotation app."""

from importlib.util import find_spec

from django.urls import include, path

urlpatterns = [
    path("", include(f"annotation.{part}.urls"))
    for part in ("api", "journey", "pages", "design", "transfer", "crowd")
    if find_spec(f"annotation.{part}") and find_spec(f"annotation.{part}.urls")
]
