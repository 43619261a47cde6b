"""The addresses of the live page and the payment sheet."""

from django.urls import path

from annotation.crowd.pay import api, views

urlpatterns = [
    path("studies/<slug:slug>/crowd/", views.live, name="crowd"),
    path("studies/<slug:slug>/crowd/payments.csv", views.payments, name="payments"),
    path("api/v1/studies/<slug:slug>/pace", api.Live.as_view(), name="api-pace"),
    path("api/v1/studies/<slug:slug>/payments", api.Payments.as_view(), name="api-payments"),
]
