"""What the audit's pages and API ask."""

from collections.abc import Mapping
from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile

from annotation.actions.items import NewItem
from annotation.transfer import uploads
from models_app.bots.site.actions import builtin_items
from models_app.bots.site.forms import AskingForm, LimitForm
from reports.audit.names import BUILT_IN
from reports.audit.plan import DEFAULT_PROBES, Plan, read_facts


class AuditForm(AskingForm, LimitForm):
    file = forms.FileField(
        label="Your own questions",
        required=False,
        help_text="A spreadsheet or JSON file with the columns question, and gold_answers or "
        "sources. A bot that returns its own sources needs only questions. By default, built-in "
        "general knowledge.",
    )
    probes = forms.IntegerField(
        initial=DEFAULT_PROBES, min_value=0, help_text="Each is one question in eight wordings."
    )
    temperature = forms.FloatField(initial=0, min_value=0, max_value=2)

    BASIC = ("endpoint", "model")
    field_order = (*BASIC, "file", "limit", "probes", "system", "temperature", "max_tokens")

    def plan(self) -> Plan:
        return plan_from({**self.cleaned_data, "bot": self.bot_name()})


class SampleForm(forms.Form):
    size = forms.IntegerField(label="Questions for people to judge", min_value=1)
    slug = forms.SlugField(label="Short name of the study", max_length=50)


def plan_from(asked: Mapping[str, Any]) -> Plan:
    return Plan(**{name: asked[name] for name in Plan.__dataclass_fields__ if name in asked})


def facts_from(
    upload: "UploadedFile[bytes] | None", plan: Plan, limit: int | None
) -> tuple[list[NewItem], str]:
    """The questions to ask, and where they are from."""
    if upload is None:
        return builtin_items()[:limit], BUILT_IN
    with uploads.at_once(upload) as source:
        return read_facts(source, plan.bot, limit=limit), source.label
