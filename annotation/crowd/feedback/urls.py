"""The addresses of feedback."""

from django.urls import path

from annotation.crowd.feedback import api, views

urlpatterns = [
    path("annotate/<slug:slug>/feedback/", views.feedback, name="feedback"),
    path("api/v1/studies/<slug:slug>/feedback", api.Messages.as_view(), name="api-feedback"),
]
