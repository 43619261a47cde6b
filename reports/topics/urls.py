"""The addresses of a study's topic pages."""

from django.urls import include, path, re_path

from models_app.judges.site.views import change
from reports.topics import views

pages = [
    path("", views.topics, name="topics"),
    path("<int:pk>/", views.topics, name="topic-run"),
    path("<int:pk>/items/", views.items, name="topic-items"),
    path("<int:pk>/delete/", change, {"delete": True}, name="topic-delete"),
    re_path(r"^(?P<pk>\d{1,18})/(?P<kind>html|latex|svg)$", views.file, name="topic-file"),
]
urlpatterns = [path("studies/<slug:slug>/topics/", include(pages))]
