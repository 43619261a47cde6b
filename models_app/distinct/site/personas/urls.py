"""The addresses of personas' pages and API calls."""

from django.urls import path

from models_app.distinct.site.personas import api, views

PAGE = "studies/<slug:slug>/consistency/personas"
API = "api/v1/studies/<slug:slug>/personas"

urlpatterns = [
    path(f"{PAGE}/", views.persona_list, name="personas"),
    path(f"{PAGE}/<int:pk>/", views.persona, name="persona"),
    path(f"{PAGE}/<int:pk>/give/", views.give_persona, name="give-persona"),
    path(f"{PAGE}/<int:pk>/remove/", views.remove_persona, name="remove-persona"),
    path(f"{PAGE}/<int:pk>/persona.<slug:kind>", views.export_persona, name="export-persona"),
    path(API, api.Personas.as_view(), name="api-personas"),
    path(f"{API}/<int:pk>", api.OnePersona.as_view(), name="api-persona"),
    path(
        f"{API}/<int:pk>/persona.<slug:kind>", api.PersonaFile.as_view(), name="api-export-persona"
    ),
    path(f"{API}/<int:pk>/give", api.GivePersona.as_view(), name="api-give-persona"),
]
