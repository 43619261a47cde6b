"""The annotator's addresses."""

from django.urls import path

from annotation.actions.annotators import JOIN
from annotation.journey import api, views

urlpatterns = [
    path(f"{JOIN}<str:token>", views.join, name="join"),
    path("studies/<slug:slug>/annotate/", views.join_as_member, name="annotate-as-member"),
    path("annotate/<slug:slug>/", views.annotate, name="annotate"),
    path("annotate/<slug:slug>/consent/", views.consent, name="annotate-consent"),
    path("annotate/<slug:slug>/test/", views.take_test, name="annotate-test"),
    path("annotate/<slug:slug>/finish/", views.finish, name="annotate-finish"),
    path("annotate/<slug:slug>/resume/", views.resume, name="annotate-resume"),
    path("api/v1/studies/<slug:slug>/step", api.Standing.as_view(), name="api-step"),
    path("api/v1/studies/<slug:slug>/consent", api.Consent.as_view(), name="api-consent"),
    path("api/v1/studies/<slug:slug>/test", api.Attempt.as_view(), name="api-test"),
    path("api/v1/studies/<slug:slug>/finish", api.Finish.as_view(), name="api-finish"),
]
