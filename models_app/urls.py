"""The pages and API calls of each subject."""

from django.urls import include, path

urlpatterns = [
    path("", include("models_app.bots.site.urls")),
    path("", include("models_app.distinct.site.urls")),
    path("", include("models_app.judges.site.urls")),
    path("", include("models_app.topics.site.urls")),
    path("", include("models_app.calibration.site.urls")),
]
