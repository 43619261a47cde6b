"""The pages and API calls of each feature under site/."""

from django.urls import include, path

urlpatterns = [
    path("", include("models_app.site.bots.urls")),
    path("", include("models_app.site.consistency.urls")),
    path("", include("models_app.site.grading.urls")),
    path("", include("models_app.site.training.urls")),
]
