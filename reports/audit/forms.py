"""What the audit's pages and API ask."""

import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from django import forms
from django.contrib.auth.models import User
from django.core.files.uploadedfile import UploadedFile

from annotation.files.source import Source
from models_app.site.bots.endpoints import endpoints_for
from models_app.site.bots.forms import SUGGESTED
from reports.audit.plan import BUILT_IN, DEFAULT_PROBES, Fact, Plan, builtin_facts, read_facts


class AuditForm(forms.Form):
    model = forms.CharField(
        max_length=400,
        widget=forms.TextInput(
            {"list": "models", "placeholder": SUGGESTED[1], "spellcheck": "false"}
        ),
        help_text="Its name on the Hugging Face hub, or on the server.",
    )
    file = forms.FileField(
        label="Your own questions",
        required=False,
        help_text="A spreadsheet or JSON file with the columns question and gold_answers. "
        "By default, built-in general knowledge.",
    )
    limit = forms.IntegerField(
        label="Questions to ask",
        required=False,
        min_value=1,
        max_value=10**9,
        widget=forms.NumberInput({"placeholder": "All"}),
    )
    probes = forms.IntegerField(
        initial=DEFAULT_PROBES, min_value=0, help_text="Each is one question in eight wordings."
    )
    system = forms.CharField(
        label="The bot’s system prompt",
        required=False,
        max_length=20_000,
        widget=forms.Textarea({"rows": 3}),
    )
    temperature = forms.FloatField(initial=0, min_value=0, max_value=2)
    max_tokens = forms.IntegerField(
        label="Longest answer, in tokens",
        required=False,
        min_value=1,
        widget=forms.NumberInput({"placeholder": "Automatic"}),
    )

    BASIC = ("endpoint", "model")

    def __init__(self, user: User, *args: Any) -> None:
        super().__init__(*args)
        self.fields["endpoint"] = forms.ModelChoiceField(
            endpoints_for(user),
            label="Runs on",
            required=False,
            empty_label="The worker, from Hugging Face",
        )
        self.order_fields(self.BASIC)

    def plan(self) -> Plan:
        """The model may be pasted with its prefix, or as its address on the hub."""
        asked = self.cleaned_data
        prefix = "openai:" if asked["endpoint"] else "hf:"
        model = asked["model"].removeprefix(prefix).removeprefix("https://huggingface.co/")
        return plan_from({**asked, "bot": prefix + model.rstrip("/")})


class SampleForm(forms.Form):
    size = forms.IntegerField(label="Questions for people to judge", min_value=1)
    slug = forms.SlugField(label="Short name of the new study", max_length=50)


def plan_from(asked: Mapping[str, Any]) -> Plan:
    return Plan(**{name: asked[name] for name in Plan.__dataclass_fields__ if name in asked})


def facts_from(upload: "UploadedFile[bytes] | None", limit: int | None) -> tuple[list[Fact], str]:
    """The questions to ask, and where they are from."""
    if upload is None:
        return builtin_facts()[:limit], BUILT_IN
    name = upload.name or "questions"
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "upload")
        with path.open("wb") as file:
            file.writelines(upload.chunks())
        return read_facts(Source(path, name), limit=limit), name
