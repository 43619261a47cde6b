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
from annotation.design.meaning import RewordedError
from annotation.design.views import design_page, editor
from annotation.models import Study
from annotation.pages.helpers import errors_to
from annotation.pages.older import agreed, check_shown, editing
from annotation.tasks.rubric_settings import KINDS, settings_for_kind

SHOWN_PROPOSALS = 50


@editor
def task_settings(request: HttpRequest, study: Study) -> HttpResponse:
    if not study.config:
        raise Http404("This task has no settings.")
    pages = {"taxonomy": _taxonomy, "questions": _rubric, "texts": _texts}
    return pages[study.task_type.editor](request, study)


@editor
def task_yaml(request: HttpRequest, study: Study) -> HttpResponse:
    initial = {"yaml": plain_yaml.dump(study.config)}
    form = editing(request, YamlForm(request.POST or None, initial=initial))
    if form.is_valid():
        with errors_to(form):
            config = plain_yaml.load(form.cleaned_data["yaml"]) or {}
            bare = study.task_type.bare_setting
            if bare and not (isinstance(config, dict) and bare in config):
                config = {bare: config}
            if _change(request, study, form, config):
                return _saved(request, study)
    return _form_page(request, study, form, "Edit as text")


@editor
def topic(request: HttpRequest, study: Study) -> HttpResponse:
    if study.task_type.editor != "taxonomy":
        raise Http404("Only a topic study has topics to edit.")
    tree, node_id = topics.taxonomy_of(study), request.GET.get("id", "")
    node = tree.get(node_id)
    if node is None and request.method != "POST":
        raise Http404("There is no such topic.")
    facts = {"This topic": node}
    form = TopicForm(request.POST or None, initial=vars(node) if node else None)
    if node:  # Otherwise saving says that it is gone, and what was typed stays on the page.
        editing(request, form)
    with errors_to(form):
        if "remove" in request.POST:
            check_shown(request, facts)
            return _save(request, study, topics.with_topic_edited(study, node_id, None))
        if form.is_valid():
            config = topics.with_topic_edited(study, node_id, form.cleaned_data)
            if _change(request, study, form, config):
                return _saved(request, study)
    removable = node and "this topic and all below it"
    return _form_page(request, study, form, tree.label(node_id), removable=removable, facts=facts)


@editor
def question(request: HttpRequest, study: Study) -> HttpResponse:
    """Edits the question that `?name=` names, or else adds one."""
    if study.task_type.editor != "questions":
        raise Http404("Only a rubric has questions to edit.")
    questions, name = study.config["questions"], request.GET.get("name")
    at = next((n for n, raw in enumerate(questions) if raw["name"] == name), len(questions))
    stored = questions[at] if at < len(questions) else None
    if name is not None and not stored and request.method != "POST":
        raise Http404("There is no such question.")

    def with_it(*edited: Any) -> dict[str, Any]:
        return {**study.config, "questions": [*questions[:at], *edited, *questions[at + 1 :]]}

    facts = {"This question": stored}
    form = QuestionForm(request.POST or None, initial=stored)
    editing(request, form, {"The question": "there" if stored else "removed or renamed"})
    with errors_to(form):
        if "remove" in request.POST:
            check_shown(request, facts)
            return _save(request, study, with_it())
        if form.is_valid():
            keys = settings_for_kind(form.cleaned_data["kind"])
            edited = {key: value for key, value in form.cleaned_data.items() if key in keys}
            if _change(request, study, form, with_it(edited)):
                return _saved(request, study)
    heading = "Edit a question" if stored else "A new question"
    removable = stored and "this question"
    return _form_page(request, study, form, heading, removable=removable, facts=facts)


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
    form = editing(request, FieldsForm(posted, initial={"names": list(fields)}))
    if form.is_valid():
        with errors_to(form):
            shown = [fields.get(name, name) for name in form.cleaned_data["names"]]
            return _save(request, study, study.config | {"fields": shown})
    names = [raw["name"] for raw in questions]
    facts = {"The order of the questions": ", ".join(names)}
    if "raise" in request.POST:
        with errors_to(request):
            check_shown(request, facts)
            if request.POST["raise"] in names[1:]:
                at = names.index(request.POST["raise"])
                questions.insert(at - 1, questions.pop(at))
            return _save(request, study, study.config | {"questions": questions})
        return redirect("design-task", study.slug)
    rows = [raw | {"kind_title": KINDS[raw["kind"]]} for raw in questions]
    return design_page(request, "rubric", study, questions=rows, form=form, facts=facts)


def _texts(request: HttpRequest, study: Study) -> HttpResponse:
    if not all(isinstance(value, str) for value in study.config.values()):
        return redirect("design-yaml", study.slug)
    form = forms.Form(request.POST or None, initial=study.config)
    form.fields |= {name: forms.CharField() for name in study.config}
    if editing(request, form).is_valid():
        with errors_to(form):
            if _change(request, study, form, form.cleaned_data):
                return _saved(request, study)
    return _form_page(request, study, form, "What annotators are asked")


def _change(request: HttpRequest, study: Study, form: forms.Form, config: Any) -> bool:
    """False if the form must first ask whether new words mean what the old ones did."""
    try:
        change_design(study, signed_in(request), config=config)
    except RewordedError as doubt:
        if not agreed(request, form, str(doubt), "They would have said the same: keep the votes"):
            return False
        change_design(study, signed_in(request), config=config, same_meaning=True)
    return True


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
