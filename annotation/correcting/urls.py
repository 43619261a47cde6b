"""The addresses that correct items."""

from django.urls import path

from annotation.correcting import api, views

PAGE, CALL = "studies/<slug:slug>/items", "api/v1/studies/<slug:slug>/items"

urlpatterns = [
    path(f"{PAGE}/<int:pk>/edit/", views.edit, name="edit-item"),
    path(f"{PAGE}/correct/", views.correct, name="correct-items"),
    path(f"{CALL}/edit", api.Edit.as_view(), name="api-edit-items"),
    path(f"{CALL}/aside", api.SetAside.as_view(), name="api-items-aside"),
    path(f"{CALL}/delete", api.Delete.as_view(), name="api-delete-items"),
]
