"""The addresses of the consistency pages and their API."""

from django.urls import include, path

from models_app.distinct.site import api, views

_pages = [
    path("", views.consistency, name="consistency"),
    path("runs/<int:pk>/", views.consistency, name="consistency-run"),
    path("runs/<int:pk>/study/", views.send_to_people, name="consistency-to-people"),
    path("probes/", views.probes, name="probes"),
    path("probes/<int:pk>/remove/", views.remove_probe, name="remove-probe"),
    path("personas/", views.persona_list, name="personas"),
    path("personas/<int:pk>/", views.persona, name="persona"),
    path("personas/<int:pk>/give/", views.give_persona, name="give-persona"),
    path("personas/<int:pk>/remove/", views.remove_persona, name="remove-persona"),
    path("personas/<int:pk>/persona.<slug:kind>", views.export_persona, name="export-persona"),
]
_api = [
    path("consistency", api.Runs.as_view(), name="api-consistency"),
    path("consistency/<int:pk>", api.OneRun.as_view(), name="api-consistency-run"),
    path("consistency/<int:pk>/findings", api.Findings.as_view(), name="api-findings"),
    path(
        "consistency/<int:pk>/study", api.SendToPeople.as_view(), name="api-consistency-to-people"
    ),
    path("probes", api.Probes.as_view(), name="api-probes"),
    path("probes/<int:pk>", api.OneProbe.as_view(), name="api-probe"),
    path("probes/paraphrase", api.Paraphrase.as_view(), name="api-paraphrase"),
    path("probes/ask", api.Ask.as_view(), name="api-ask-probes"),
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
