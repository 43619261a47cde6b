"""The addresses of bots and servers."""

from django.urls import path

from models_app.bots.site import api, endpoint_views, views

PAGE = "studies/<slug:slug>/bots"
API = "api/v1/studies/<slug:slug>"

urlpatterns = [
    path(f"{PAGE}/", views.bots, name="bots"),
    path(f"{PAGE}/questions/", views.builtin_questions, name="builtin-questions"),
    path(f"{PAGE}/<int:pk>/", views.bot, name="bot"),
    path(f"{PAGE}/<int:pk>/generate/", views.generate, name="generate"),
    path(f"{PAGE}/<int:pk>/remove/", views.remove, name="remove-bot"),
    path("servers/", endpoint_views.endpoints, name="endpoints"),
    path("servers/<int:pk>/", endpoint_views.endpoints, name="endpoint"),
    path("servers/<int:pk>/try/", endpoint_views.trial, name="try-endpoint"),
    path(f"{API}/bots", api.Bots.as_view(), name="api-bots"),
    path(f"{API}/bots/<int:pk>", api.OneBot.as_view(), name="api-bot"),
    path(f"{API}/bots/<int:pk>/generate", api.Generate.as_view(), name="api-generate"),
    path(f"{API}/builtin-questions", api.BuiltinQuestions.as_view(), name="api-builtin-questions"),
    path(f"{API}/runs", api.Runs.as_view(), name="api-runs"),
    path("api/v1/endpoints", api.Endpoints.as_view(), name="api-endpoints"),
    path("api/v1/endpoints/<int:pk>", api.OneEndpoint.as_view(), name="api-endpoint"),
    path("api/v1/endpoints/<int:pk>/try", api.TryEndpoint.as_view(), name="api-try-endpoint"),
]
