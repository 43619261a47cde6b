"""The addresses of personas' pages and API calls."""

from django.urls import include, path

from models_app.distinct.site.personas import api, views

_pages = [
    path("personas/", views.persona_list, name="personas"),
    path("personas/<int:pk>/", views.persona, name="persona"),
    path("personas/<int:pk>/give/", views.give_persona, name="give-persona"),
    path("personas/<int:pk>/remove/", views.remove_persona, name="remove-persona"),
    path("personas/<int:pk>/persona.<slug:kind>", views.export_persona, name="export-persona"),
]
_api = [
    path("personas", api.Personas.as_view(), name="api-personas"),
    path("personas/<int:pk>", api.OnePersona.as_view(), name="api-persona"),
    path(
        "personas/<int:pk>/persona.<slug:kind>",
        api.PersonaFile.as_view(),
        name="api-export-persona",
    ),
    path("personas/<int:pk>/give", api.GivePersona.as_view(), name="api-give-persona"),
]
urlpatterns = [
    path("studies/<slug:slug>/consistency/", include(_pages)),
    path("api/v1/studies/<slug:slug>/", include(_api)),
]
