"""The forms of the import pages."""

from typing import Any

from django import forms

from analysis.errors import InputError
from annotation.files import limits
from annotation.files.columns import MARKS, all_columns
from annotation.files.options import parse_mapping
from annotation.files.predictions import prediction_columns
from annotation.tasks.base import Task
from annotation.transfer.preview import Preview

NO_COLUMN = "-"
"""A column's own choice starts with "=", so that no name can be taken for this one."""

HOLDS = [("items", "Items"), ("votes", "Votes"), ("predictions", "A model’s verdicts")]
_NOT_FOR = {
    "items": ("annotator", "name"),
    "votes": ("chat", "name", "known", "confirm"),
    "predictions": ("chat", "annotator", "known", "confirm"),
}
_IN_SIGHT = ("mask", "name", "sheet", "header", "known", "confirm")
"""The options that are not folded away."""
_TITLES = {"id": "Your own id", "cluster": "Shared question or dialogue", "group": "Group of rows"}


def _box(hint: str) -> forms.TextInput:
    return forms.TextInput({"placeholder": hint})


class UploadForm(forms.Form):
    file = forms.FileField(allow_empty_file=True)
    holds = forms.ChoiceField(choices=HOLDS, initial="items")


class ChoicesForm(forms.Form):
    """How to read an upload: a column for each field, and the options."""

    holds = forms.ChoiceField(label="Import as", choices=HOLDS, required=False)
    mask = forms.BooleanField(label="Mask e-mail addresses and phone numbers", required=False)
    paths = forms.CharField(
        label="Paths and words",
        help_text="One a line. A JMESPath reads a field from deep in a row: "
        "answer=output.choices[0].text. For votes, say what a word means: choice:model_a=A.",
        max_length=10_000,
        required=False,
        widget=forms.Textarea({"rows": 2, "spellcheck": "false", "class": "mono"}),
    )
    known = forms.ChoiceField(
        label="If a row differs from the item with its id",
        choices=[("", "Refuse the file"), ("skip", "Skip the row"), ("update", "Replace the item")],
        required=False,
    )
    confirm = forms.BooleanField(
        label="Replace items that have votes, and ask people again", required=False
    )
    chat = forms.ChoiceField(
        label="A chat log becomes",
        choices=[
            ("", "What fits the task"),
            ("turns", "Turns with context"),
            ("pairs", "Question and answer pairs"),
        ],
        required=False,
    )
    annotator = forms.CharField(
        label="Who cast the votes",
        max_length=200,
        required=False,
        widget=_box("If the file does not say"),
    )
    name = forms.CharField(
        label="Name of the judge",
        max_length=200,
        required=False,
        help_text="Without one, verdicts on further items join the imported judge that is in use.",
        widget=_box("The file’s name"),
    )
    repeats = forms.ChoiceField(
        label="If someone voted twice on an item",
        choices=[
            ("refuse", "Refuse the file"),
            ("first", "Keep the first"),
            ("last", "Keep the last"),
        ],
        required=False,
    )
    split = forms.CharField(
        label="Split lists at", max_length=10, required=False, widget=_box("Such as | or ;")
    )
    sheet = forms.CharField(max_length=100, required=False, strip=False, widget=forms.Select)
    header = forms.IntegerField(
        label="Header row", min_value=1, max_value=limits.ROWS, required=False, widget=forms.Select
    )
    encoding = forms.CharField(
        max_length=30, required=False, widget=_box("Detected, or such as cp1252")
    )

    def __init__(self, task: Task, data: Any) -> None:
        super().__init__(data)
        self.kind = data.get("holds") if data.get("holds") in _NOT_FOR else "items"
        for name in _NOT_FOR[self.kind]:
            del self.fields[name]
        self.option_names = [n for n in self.fields if n not in ("holds", "paths", *_IN_SIGHT)]
        if self.kind == "predictions":
            columns = prediction_columns(task)
        else:
            columns = all_columns(task, self.kind == "votes")
        if self.kind != "votes":
            self.fields["repeats"].label = "If an item comes twice"
        titles = (
            _TITLES
            | {f.name: f.title for f in task.fields}
            | {q.name: q.title for q in task.questions}
        )
        exported = (*MARKS, "chances")
        self.mapped = [c.name for c in columns if c.name in titles or c.name not in exported]
        for name in self.mapped:
            self.fields[f"map-{name}"] = forms.CharField(
                label=titles.get(name, name.capitalize()),
                required=False,
                strip=False,
                widget=forms.Select,
            )

    def clean_paths(self) -> dict[str, str]:
        try:
            return parse_mapping(filter(str.strip, self.cleaned_data["paths"].splitlines()))
        except InputError as error:
            raise forms.ValidationError(str(error)) from error

    def choices(self) -> dict[str, Any]:
        """What `preview` and `start_import` take."""
        self.is_valid()
        given = self.cleaned_data
        mapping = {name: column[1:] for name in self.mapped if (column := given.get(f"map-{name}"))}
        options = {n: given[n] for n in (*self.option_names, *_IN_SIGHT) if given.get(n)}
        if known := options.pop("known", ""):
            options[known] = True
        holds = {name: self.kind == name for name in ("votes", "predictions")}
        return {**holds, "mapping": mapping | given.get("paths", {}), **options}

    def offer(self, seen: Preview) -> None:
        """Fills each field's menu with the file's columns, sheets or first rows."""
        found, given = seen.found, self.cleaned_data
        self.fields["sheet"].widget.choices = [
            ("", "The one that fits" if given.get("sheet") else found.sheet or "Pick one"),
            *((name, name) for name in found.sheets),
        ]
        rows = {n: f"Row {n}: {start}" for n, start in enumerate(found.top_rows, 1) if start}
        taken = rows.get(found.header, f"Row {found.header}")
        self.fields["header"].widget.choices = [
            ("", "Find it" if given.get("header") else taken),
            *(rows | {found.header: taken}).items(),
        ]
        for name in self.mapped:
            chosen = self.data.get(f"map-{name}")
            self.fields[f"map-{name}"].widget.choices = [
                ("", "Find by name" if chosen else seen.mapping.get(name, "None found")),
                *((f"={column}", column) for column in seen.columns),
                (NO_COLUMN, "No column"),
            ]

    def column_fields(self) -> list[forms.BoundField]:
        return [self[f"map-{name}"] for name in self.mapped]

    def option_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in self.option_names]
