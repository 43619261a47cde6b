"""The addresses of withdrawal and erasure."""

from django.urls import path

from annotation.crowd.withdrawal import api, views

API = "api/v1/studies/<slug:slug>"

urlpatterns = [
    path("annotate/<slug:slug>/withdraw/", views.withdraw, name="withdraw"),
    path("studies/<slug:slug>/annotators/<int:pk>/erase/", views.erase, name="erase"),
    path(f"{API}/annotators/<int:pk>/erase", api.Erase.as_view(), name="api-erase"),
]
