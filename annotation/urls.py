"""The addresses of the annotation app."""

from django.urls import include, path

PARTS = (
    *("api", "journey", "pages", "design", "transfer", "correcting", "team"),
    *("crowd.shared_links", "crowd.prolific", "crowd.quality", "crowd.pay"),
    *("crowd.feedback", "crowd.withdrawal"),
)

urlpatterns = [path("", include(f"annotation.{part}.urls")) for part in PARTS]
