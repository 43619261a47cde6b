"""The addresses of calibration and control."""

from django.urls import path

from models_app.calibration.site import api, views

PAGE = "studies/<slug:slug>/training"
API = "api/v1/studies/<slug:slug>/trainings"

urlpatterns = [
    path(f"{PAGE}/", views.training, name="training"),
    path(f"{PAGE}/<int:pk>/", views.one_run, name="training-run"),
    path(f"{PAGE}/<int:pk>/download/", views.download, name="download-training"),
    path(f"{PAGE}/<int:pk>/delete/", views.delete, name="delete-training"),
    path(API, api.Trainings.as_view(), name="api-trainings"),
    path(f"{API}/<int:pk>", api.OneTraining.as_view(), name="api-training"),
    path(f"{API}/<int:pk>/download", api.SavedRun.as_view(), name="api-saved-training"),
    path(f"{API}/<int:pk>/ask", api.Ask.as_view(), name="api-ask-trained"),
    path(f"{API}/<int:pk>/bot", api.TrainedBot.as_view(), name="api-trained-bot"),
    path(f"{API}/<int:pk>/blind-study", api.BlindStudy.as_view(), name="api-blind-study"),
]
