"""The forms that edit items."""

import json
from typing import Any

from django import forms

from annotation.files.cells import parse_json
from annotation.files.rows import as_text
from annotation.models import Item
from annotation.tasks.base import Field


def _box(label: str, text: str, hint: str = "") -> forms.CharField:
    rows = min(max(text.count("\n") + 1 + len(text) // 90, 1), 16)
    box = forms.Textarea({"rows": rows, "dir": "auto"})
    return forms.CharField(
        label=label, initial=text, help_text=hint, required=False, strip=False, widget=box
    )


class ItemForm(forms.Form):
    """A box for each field and each other column."""

    def __init__(self, item: Item, data: Any) -> None:
        super().__init__(data)
        self.item = item
        self.in_lines: set[str] = set()
        for field in item.study.task_type.fields:
            text, hint = self._written(field, item.data.get(field.name))
            unseen = "" if field.shown else "Annotators do not see it."
            self.fields[f"field-{field.name}"] = _box(field.title, text, f"{hint} {unseen}".strip())
        for name, value in item.extra.items():
            if f"field-{name}" not in self.fields:
                self.fields[f"column-{name}"] = _box(name, as_text(value))
        self.fields["new_column"] = forms.CharField(
            label="Add a column", max_length=200, required=False
        )
        self.fields["new_value"] = forms.CharField(label="Its value", required=False)

    def _written(self, field: Field, value: Any) -> tuple[str, str]:
        if field.kind == "text" or isinstance(value, str):
            return value or "", ""
        listed = value or []
        if isinstance(listed, list) and all(_is_a_line(member) for member in listed):
            self.in_lines.add(field.name)
            return "\n".join(listed), "One a line."
        return json.dumps(value, indent=1, ensure_ascii=False), "In JSON."

    def clean(self) -> None:
        if self.cleaned_data.get("new_value") and not self.cleaned_data.get("new_column"):
            self.add_error("new_column", "Give the column a name.")
        for box in self.group("field"):
            text = self.cleaned_data.get(box.name, "")
            if "JSON" in box.help_text and text.strip() and isinstance(parse_json(text), str):
                self.add_error(box.name, "This is no longer valid JSON. Check quotes and commas.")

    def changes(self) -> dict[str, Any]:
        """Only what was edited, so that the rest stays exactly as it is stored."""
        changed: dict[str, Any] = {}
        for box in (*self.group("field"), *self.group("column")):
            text, name = (
                self.cleaned_data[box.name].replace("\r\n", "\n"),
                box.name.split("-", 1)[1],
            )
            if text == box.initial.replace("\r\n", "\n"):
                continue
            lines = [line.strip() for line in text.split("\n") if line.strip()]
            changed[name] = (lines or None) if name in self.in_lines else text
        if name := self.cleaned_data["new_column"]:
            changed[name] = self.cleaned_data["new_value"]
        return changed

    def group(self, kind: str) -> list[forms.BoundField]:
        return [box for box in self if box.name.startswith(f"{kind}-")]

    def task_fields(self) -> list[forms.BoundField]:
        return self.group("field")

    def columns(self) -> list[forms.BoundField]:
        return self.group("column")


def _is_a_line(member: object) -> bool:
    return (
        isinstance(member, str) and bool(member) and member == member.strip() and "\n" not in member
    )


class ColumnForm(forms.Form):
    """One value for a column of many items."""

    column = forms.CharField(max_length=200, widget=forms.TextInput({"list": "fields"}))
    value = forms.CharField(
        required=False, help_text="Empty takes it away.", widget=forms.Textarea({"rows": 2})
    )
