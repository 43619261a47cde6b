"""The site's addresses. Each app lists its own."""

from django.contrib import admin
from django.urls import include, path

from sayso import monitoring

urlpatterns = [
    path("", include("annotation.urls")),
    path("", include("models_app.urls")),
    path("", include("reports.urls")),
    path("healthz", monitoring.healthz, name="healthz"),
    path("readyz", monitoring.readyz, name="readyz"),
    path("metrics", monitoring.metrics, name="metrics"),
    path("django-admin/", admin.site.urls),
]
