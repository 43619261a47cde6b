"""The addresses of the editors, the preview and study files."""

from django.urls import include, path

from annotation.design import api, copy_views, preview, task_views, views

pages = [
    path("", views.guidelines, name="design"),
    path("test/", views.onboarding, name="design-test"),
    path("test/<int:number>/", views.onboarding_item, name="design-test-item"),
    path("task/", task_views.task_settings, name="design-task"),
    path("task/yaml/", task_views.task_yaml, name="design-yaml"),
    path("task/topic/", task_views.topic, name="design-topic"),
    path("task/question/", task_views.question, name="design-question"),
    path("copy/", copy_views.clone, name="clone"),
    path("study.yaml", copy_views.save, name="save-study"),
    path("preview/", preview.preview, name="preview"),
    path("preview/<slug:step>/", preview.preview, name="preview"),
]

urlpatterns = [
    path("studies/<slug:slug>/design/", include(pages)),
    path("load-study/", copy_views.load, name="load-study"),
    path("api/v1/studies/<slug:slug>/design", api.Design.as_view(), name="api-design"),
    path("api/v1/studies/<slug:slug>/proposals", api.Proposals.as_view(), name="api-proposals"),
    path("api/v1/studies/<slug:slug>/clone", api.Clone.as_view(), name="api-clone"),
    path("api/v1/studies/<slug:slug>/file", api.SaveFile.as_view(), name="api-save-study"),
    path("api/v1/study-files", api.LoadFile.as_view(), name="api-load-study"),
]
