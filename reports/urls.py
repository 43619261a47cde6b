"""The addresses of the reports app."""

from django.urls import include, path

from reports.api import plan as plan_api
from reports.api import report as report_api
from reports.pages import compare, plan, report, trend

_pages = [
    path("report/", report.report, name="report"),
    path("report/answers/<slug:key>/", report.answers, name="report-answers"),
    path("report/snapshots/", report.keep, name="report-keep"),
    path("report/snapshots/<int:pk>/", report.snapshot, name="report-snapshot"),
    path("report/snapshots/<int:pk>/answers/<slug:key>/", report.answers, name="snapshot-answers"),
    path("compare/", compare.compare, name="compare"),
    path("compare/draw/", compare.draw, name="compare-draw"),
    path("compare/answers/<slug:key>/", report.answers, name="compare-answers"),
    path("trend/", trend.trend, name="trend"),
    path("trend/answers/<slug:key>/", report.answers, name="trend-answers"),
    path("plan/", plan.plan, name="plan"),
]
_api = [
    path("report", report_api.LiveReport.as_view(), name="api-report"),
    path("report/answers/<slug:key>", report_api.Answers.as_view(), name="api-report-answers"),
    path("snapshots", report_api.Snapshots.as_view(), name="api-snapshots"),
    path("snapshots/<int:pk>", report_api.Snapshot.as_view(), name="api-snapshot"),
    path(
        "snapshots/<int:pk>/answers/<slug:key>",
        report_api.Answers.as_view(),
        name="api-snapshot-answers",
    ),
    path("plan", plan_api.Plan.as_view(), name="api-plan"),
    path("samples", plan_api.Samples.as_view(), name="api-samples"),
    path("samples/goal", plan_api.SampleGoal.as_view(), name="api-sample-goal"),
]
urlpatterns = [
    path("studies/<slug:slug>/", include(_pages)),
    path("api/v1/studies/<slug:slug>/", include(_api)),
    path("", include("reports.audit.urls")),
    path("", include("reports.topics.urls")),
]
