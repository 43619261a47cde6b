"""The editors' forms. They gather what was typed; the task type and the actions judge it."""

import re
from collections.abc import Mapping
from typing import Any

from django import forms

from annotation.tasks.base import Task
from annotation.tasks.questions import Question
from annotation.tasks.rubric_settings import KINDS


class Text(forms.CharField):
    def __init__(self, rows: int = 2, mono: bool = False, **options: Any) -> None:
        attributes = {"rows": rows} | ({"class": "mono"} if mono else {})
        super().__init__(widget=forms.Textarea(attributes), **options)

    def to_python(self, value: Any) -> Any:
        return str(super().to_python(value)).replace("\r\n", "\n")


class Lines(Text):
    """A list of texts, one a line. A line that starts with two spaces continues the one before."""

    def prepare_value(self, value: Any) -> Any:
        if not isinstance(value, list | tuple):
            return value
        return "\n".join(text.replace("\n", "\n  ") for text in value)

    def to_python(self, value: Any) -> Any:
        texts = re.split(r"\n(?!  )", super().to_python(value))
        return [text.replace("\n  ", "\n").strip() for text in texts if text.strip()]


class GuidelinesForm(forms.Form):
    guidelines = Text(24, mono=True, label="Markdown")


class OnboardingItemForm(forms.Form):
    """One item of the onboarding test: the task's fields, its questions, and an explanation."""

    def __init__(self, task: Task, raw: Mapping[str, Any], *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        for field in (f for f in task.fields if f.shown):
            kind, help_text = (Lines, "One a line.") if field.kind != "text" else (Text, "")
            given = raw.get("item", {}).get(field.name)
            self.fields[f"item-{field.name}"] = kind(
                4 if kind is Lines else 2,
                label=field.title,
                help_text=help_text,
                required=field.required,
                initial=field.as_texts(given) if kind is Lines else given,
            )
        for name, entry in answer_fields(task, raw.get("answer", {})).items():
            entry.label = f"Expected: {entry.label}"
            self.fields[f"answer-{name}"] = entry
        self.fields["explanation"] = Text(
            3, help_text="Shown to whoever misses this item.", initial=raw.get("explanation")
        )

    def example(self) -> dict[str, Any]:
        raw: dict[str, Any] = {"item": {}, "answer": {}}
        for name, value in self.cleaned_data.items():
            part, _, key = name.partition("-")
            if key:
                raw[part][key] = value
        return raw | {"explanation": self.cleaned_data["explanation"]}


class _Grouping(forms.CharField):
    def prepare_value(self, value: Any) -> Any:
        return " ".join(str(group + 1) for group in value) if isinstance(value, list) else value

    def to_python(self, value: Any) -> Any:
        return str(super().to_python(value)).replace(",", " ").split()


def answer_fields(task: Task, answer: Mapping[str, Any]) -> dict[str, forms.Field]:
    """A field for each question that enters a label. Their values suit `task.clean_answer`."""
    has_grouping = any(question.kind == "grouping" for question in task.questions)
    return {
        question.name: _answer_field(question, answer.get(question.name))
        for question in task.questions
        # A count follows from its grouping.
        if question.kind != "text" and not (question.kind == "count" and has_grouping)
    }


def _answer_field(question: Question, right: Any) -> forms.Field:
    options: dict[str, Any] = {
        "label": question.title,
        "required": question.required,
        "initial": right,
    }
    choices = [(option.value, option.title) for option in question.options]
    match question.kind:
        case "grouping":
            return _Grouping(help_text="A group number for each answer, as in 1 1 2.", **options)
        case "count":
            return forms.IntegerField(**options)
        case "choices":
            boxes = forms.CheckboxSelectMultiple
            return forms.MultipleChoiceField(choices=choices, widget=boxes, **options)
        case "yes_no":
            choices = [("True", "Yes"), ("False", "No")]
    return forms.ChoiceField(choices=[("", "None"), *choices], **options)


class QuestionForm(forms.Form):
    title = forms.CharField(label="Question")
    name = forms.CharField(label="Column name", help_text="Heads its column in exports.")
    kind = forms.ChoiceField(choices=KINDS.items())
    options = Lines(5, required=False, help_text="One a line.")
    min = forms.IntegerField(label="Lowest point", initial=1, required=False)
    low = forms.CharField(label="What the lowest point means", required=False)
    max = forms.IntegerField(label="Highest point", initial=5, required=False)
    high = forms.CharField(label="What the highest point means", required=False)
    better = forms.ChoiceField(
        label="A better bot gets",
        required=False,
        choices=[
            ("", "Not said"),
            ("higher", "Higher scores, or more yeses or ticks"),
            ("lower", "Lower scores, or fewer yeses or ticks"),
        ],
        help_text="For comparing releases. Annotators do not see it. A scale is taken as higher.",
    )
    help = forms.CharField(label="Hint", required=False, help_text="Shown under the question.")
    required = forms.BooleanField(label="Must be answered", initial=True, required=False)


class FieldsForm(forms.Form):
    names = Lines(
        3,
        label="Columns to show",
        required=False,
        help_text="One a line. Leave it empty for context, question, answer and text.",
    )


class TopicForm(forms.Form):
    name = forms.CharField()
    description = Text(required=False, help_text="Annotators and topic models both read it.")
    examples = Lines(
        4, required=False, help_text="Turns on this topic, one a line, for topic models."
    )


class YamlForm(forms.Form):
    yaml = Text(20, mono=True, label="YAML")


class CloneForm(forms.Form):
    name = forms.CharField(max_length=200)
    slug = forms.SlugField(
        label="Short name", max_length=50, help_text="Used in links and commands."
    )
    items = forms.BooleanField(label="Copy the items too, without their votes", required=False)


class LoadForm(forms.Form):
    file = forms.FileField(label="Study file", help_text="YAML, as saved from another study.")
    slug = forms.SlugField(
        label="Short name", required=False, help_text="Leave it empty to use the one in the file."
    )
