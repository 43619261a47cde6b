"""The addresses for running a study on Prolific."""

from django.urls import path

from annotation.crowd.prolific import api, views

PAGE = "studies/<slug:slug>/crowd/prolific"
API = "api/v1/studies/<slug:slug>/prolific"

urlpatterns = [
    path(f"{PAGE}/", views.prolific, name="prolific"),
    path(f"{PAGE}/publish/", views.offer, name="prolific-offer"),
    path(f"{PAGE}/connect/", views.connect, name="prolific-connect"),
    path(f"{PAGE}/act/", views.act, name="prolific-act"),
    path(f"{PAGE}/places/", views.places, name="prolific-places"),
    path(f"{API}/places", api.Places.as_view(), name="api-prolific-places"),
    path(API, api.Record.as_view(), name="api-prolific"),
    path(f"{API}/cost", api.Cost.as_view(), name="api-prolific-cost"),
    path(f"{API}/publish", api.Publish.as_view(), name="api-prolific-publish"),
    path(f"{API}/transition", api.Transition.as_view(), name="api-prolific-transition"),
    path(f"{API}/submissions", api.Submissions.as_view(), name="api-submissions"),
    path(f"{API}/submissions/approve", api.Approve.as_view(), name="api-approve"),
    path(f"{API}/submissions/<int:pk>/return", api.RequestReturn.as_view(), name="api-return"),
    path(f"{API}/submissions/<int:pk>/part", api.PartPaid.as_view(), name="api-part-paid"),
    path(f"{API}/bonuses", api.Bonuses.as_view(), name="api-bonuses"),
    path(f"{API}/bonuses/gift", api.PlanGift.as_view(), name="api-bonuses-gift"),
    path(f"{API}/bonuses/owed", api.PlanOwed.as_view(), name="api-bonuses-owed"),
    path(f"{API}/bonuses/unpaid", api.DeclareUnpaid.as_view(), name="api-bonuses-unpaid"),
    path(f"{API}/bonuses/pay", api.Pay.as_view(), name="api-bonuses-pay"),
]
