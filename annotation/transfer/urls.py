"""The addresses of import and export."""

from django.urls import path

from annotation.transfer import api, views

PAGE, CALL = "studies/<slug:slug>", "api/v1/studies/<slug:slug>"

urlpatterns = [
    path(f"{PAGE}/import/", views.import_page, name="import"),
    path(f"{PAGE}/import/template.csv", views.template, name="import-template"),
    path(f"{PAGE}/import/<str:upload>/", views.preview_page, name="import-preview"),
    path(f"{PAGE}/imports/<int:pk>/undo/", views.undo_page, name="undo-import"),
    path(f"{PAGE}/export/", views.export_page, name="export"),
    path(f"{PAGE}/export/<str:table>/", views.download, name="export-file"),
    path(f"{CALL}/import", api.Import.as_view(), name="api-import"),
    path(f"{CALL}/import/preview", api.ImportPreview.as_view(), name="api-import-preview"),
    path(f"{CALL}/imports", api.Imports.as_view(), name="api-imports"),
    path(f"{CALL}/imports/<int:pk>/undo", api.UndoImport.as_view(), name="api-undo-import"),
    path(f"{CALL}/export/<str:table>", api.Export.as_view(), name="api-export"),
]
