"""The editors of a task's own settings: a taxonomy, a rubric, or a few texts."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect

from annotation import plain_yaml
from annotation.access import signed_in
from annotation.design import topics
from annotation.design.actions import change_design
from annotation.design.forms import FieldsForm, QuestionForm, TopicForm, YamlForm
from annotation.design.views import design_page, editor
from annotation.models import Study
from annotation.pages.helpers import errors_to
from annotation.tasks.rubric_settings import KINDS, settings_for_kind

SHOWN_PROPOSALS = 50


@editor
def task_settings(request: HttpRequest, study: Study) -> HttpResponse:
    if not study.config:
        raise Http404("This task has no settings.")
    return {"topic": _taxonomy, "rubric": _rubric}.get(study.task, _texts)(request, study)


@editor
def task_yaml(request: HttpRequest, study: Study) -> HttpResponse:
    form = YamlForm(request.POST or None, initial={"yaml": plain_yaml.dump(study.config)})
    if form.is_valid():
        with errors_to(form):
            return _save(request, study, plain_yaml.load(form.cleaned_data["yaml"]) or {})
    return _form_page(request, study, form, "Edit as text")


@editor
def topic(request: HttpRequest, study: Study) -> HttpResponse:
    node = (
        topics.taxonomy_of(study).get(request.GET.get("id", "")) if study.task == "topic" else None
    )
    if node is None:
        raise Http404("There is no such topic.")
    form = TopicForm(request.POST or None, initial=vars(node))
    if form.is_valid():
        with errors_to(form):
            fields = None if "remove" in request.POST else form.cleaned_data
            topics.edit_topic(study, node.id, fields, signed_in(request))
            return _saved(request, study)
    heading = topics.taxonomy_of(study).label(node.id)
    return _form_page(request, study, form, heading, removable="this topic and all below it")


@editor
def question(request: HttpRequest, study: Study) -> HttpResponse:
    """Edits the question that `?name=` names, or else adds one."""
    if study.task != "rubric":
        raise Http404("Only a rubric has questions to edit.")
    questions = list(study.config["questions"])
    names = [raw["name"] for raw in questions]
    name = request.GET.get("name")
    if name is not None and name not in names:
        raise Http404("There is no such question.")
    at = names.index(name) if name else len(names)
    form = QuestionForm(request.POST or None, initial=questions[at] if name else None)
    if form.is_valid():
        with errors_to(form):
            keys = settings_for_kind(form.cleaned_data["kind"])
            edited = {key: form.cleaned_data[key] for key in keys}
            questions[at : at + 1] = [] if "remove" in request.POST else [edited]
            return _save(request, study, study.config | {"questions": questions})
    heading = "Edit a question" if name else "A new question"
    return _form_page(request, study, form, heading, removable=name and "this question")


def _taxonomy(request: HttpRequest, study: Study) -> HttpResponse:
    if request.method == "POST":
        name = request.POST.get("name", "")
        with errors_to(request):
            topics.add_topic(study, name, request.POST.get("parent"), signed_in(request))
            messages.success(request, f"“{name}” is added. Annotators get it at their next visit.")
        return redirect("design-task", study.slug)
    tree = topics.taxonomy_of(study)
    return design_page(
        request,
        "taxonomy",
        study,
        topics=[
            (top, [(n, tree.label(n.id).removeprefix(f"{top.name} › ")) for n in top.walk()][1:])
            for top in tree.topics
        ],
        parents=[(node.id, tree.label(node.id)) for node in tree.walk()],
        proposals=topics.proposals(study)[:SHOWN_PROPOSALS],
    )


def _rubric(request: HttpRequest, study: Study) -> HttpResponse:
    questions = list(study.config["questions"])
    fields = {field["name"]: field for field in study.config.get("fields", ())}
    posted = request.POST if "names" in request.POST else None
    form = FieldsForm(posted, initial={"names": list(fields)})
    if form.is_valid():
        with errors_to(form):
            shown = [fields.get(name, name) for name in form.cleaned_data["names"]]
            return _save(request, study, study.config | {"fields": shown})
    for at in range(1, len(questions)):
        if questions[at]["name"] == request.POST.get("raise"):
            questions.insert(at - 1, questions.pop(at))
            return _save(request, study, study.config | {"questions": questions})
    rows = [raw | {"kind_title": KINDS[raw["kind"]]} for raw in questions]
    return design_page(request, "rubric", study, questions=rows, form=form)


def _texts(request: HttpRequest, study: Study) -> HttpResponse:
    if not all(isinstance(value, str) for value in study.config.values()):
        return redirect("design-yaml", study.slug)
    form = forms.Form(request.POST or None, initial=study.config)
    form.fields |= {name: forms.CharField() for name in study.config}
    if form.is_valid():
        with errors_to(form):
            return _save(request, study, form.cleaned_data)
    return _form_page(request, study, form, "What annotators are asked")


def _save(request: HttpRequest, study: Study, config: Any) -> HttpResponse:
    change_design(study, signed_in(request), config=config)
    return _saved(request, study)


def _saved(request: HttpRequest, study: Study) -> HttpResponse:
    messages.success(request, "Saved.")
    return redirect("design-task" if study.config else "design", study.slug)


def _form_page(
    request: HttpRequest, study: Study, form: forms.Form, heading: str, **more: Any
) -> HttpResponse:
    return design_page(
        request, "form", study, form=form, heading=heading, tab="design-task", **more
    )
