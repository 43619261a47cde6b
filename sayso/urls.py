"""The site's addresses. Each app lists its own."""

from importlib.util import find_spec

from django.contrib import admin
from django.urls import include, path

from sayso import monitoring

urlpatterns = [
    *(
        path("", include(f"{app}.urls"))
        for app in ("annotation", "models_app", "reports")
        if find_spec(f"{app}.urls")
    ),
    path("healthz", monitoring.healthz, name="healthz"),
    path("readyz", monitoring.readyz, name="readyz"),
    path("metrics", monitoring.metrics, name="metrics"),
    path("django-admin/", admin.site.urls),
]
