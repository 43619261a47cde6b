"""The pages and API calls of each feature under site/."""

from pathlib import Path

from django.urls import include, path

urlpatterns = [
    path("", include(f"models_app.site.{file.parent.name}.urls"))
    for file in sorted(Path(__file__).parent.glob("site/*/urls.py"))
]
