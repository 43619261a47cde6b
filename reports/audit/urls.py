"""The addresses of audits."""

from django.urls import path, re_path

from reports.audit import api, views

urlpatterns = [
    path("audit/", views.audits, name="audit"),
    path("audit/<int:pk>/", views.report, name="audit-report"),
    path("audit/<int:pk>/answers/", views.answers, name="audit-answers"),
    path("audit/<int:pk>/answers/<slug:key>/", views.answers, name="audit-answers"),
    path("audit/<int:pk>/delete/", views.delete, name="audit-delete"),
    re_path(
        r"^audit/(?P<pk>\d{1,18})/(?P<kind>html|json|latex|svg)$", views.file, name="audit-file"
    ),
    path("api/v1/audits", api.Audits.as_view(), name="api-audits"),
    path("api/v1/audits/<int:pk>", api.OneAudit.as_view(), name="api-audit"),
    path("api/v1/audits/<int:pk>/sample", api.Sample.as_view(), name="api-audit-sample"),
]
