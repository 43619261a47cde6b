"""The addresses of scores, checks and review."""

from django.urls import path

from annotation.crowd.quality import api, review_views, views

PAGE = "studies/<slug:slug>"
API = "api/v1/studies/<slug:slug>"

urlpatterns = [
    path(f"{PAGE}/quality/", views.quality, name="quality"),
    path(f"{PAGE}/quality/<int:pk>/", views.annotator, name="annotator"),
    path(f"{PAGE}/quality/dawid-skene.csv", views.consensus, name="consensus"),
    path(f"{PAGE}/quality/checks/", views.checks, name="checks"),
    path(f"{PAGE}/quality/checks/<int:pk>/remove/", views.drop_check, name="remove-check"),
    path(f"{PAGE}/review/", review_views.queue, name="review"),
    path(f"{PAGE}/review/<int:pk>/", review_views.item, name="review-item"),
    path(f"{API}/quality", api.Quality.as_view(), name="api-quality"),
    path(f"{API}/annotators/<int:pk>/exclusion", api.Exclusion.as_view(), name="api-exclusion"),
    path(f"{API}/checks", api.Checks.as_view(), name="api-checks"),
    path(f"{API}/items/<int:pk>/check", api.Check.as_view(), name="api-check"),
    path(f"{API}/items/<int:pk>/adjudication", api.Adjudication.as_view(), name="api-adjudication"),
    path(f"{API}/items/<int:pk>/aside", api.Aside.as_view(), name="api-aside"),
]
