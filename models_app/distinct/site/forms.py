"""The forms of the consistency pages."""

from __future__ import annotations

from typing import Any

from django import forms
from django.contrib.auth.models import User

from annotation.models import Study
from models_app.bots.site.endpoints import endpoints_for
from models_app.distinct.site.judge import Counter, Pipeline
from models_app.judges.site.actions import last_asked
from models_app.models import Endpoint


class RunForm(forms.Form):
    """It starts from what was last asked for."""

    method = forms.ChoiceField(choices=Counter.choices())
    model = forms.CharField(
        label="Embedding model",
        required=False,
        max_length=400,
        widget=forms.TextInput({"placeholder": "The method’s own", "spellcheck": "false"}),
    )
    endpoint = forms.ModelChoiceField(
        Endpoint.objects.none(),
        label="It runs on",
        required=False,
        empty_label="The worker, from Hugging Face",
    )
    nli = forms.CharField(
        label="NLI model",
        required=False,
        max_length=400,
        help_text="The counter is fitted to another model on first use, which takes some minutes.",
        widget=forms.TextInput({"placeholder": "The default", "spellcheck": "false"}),
    )
    regroup = forms.BooleanField(
        label="Ignore the study’s sets and group the questions afresh, as for a chat log",
        required=False,
    )

    def __init__(self, study: Study, user: User, data: Any) -> None:
        super().__init__(data)
        if last := last_asked(study, Counter.run_kind, Pipeline.run_kind):
            self.initial = Counter.options_of(last) | {"regroup": last.kind == Pipeline.run_kind}
        self.fields["endpoint"].queryset = endpoints_for(user)  # type: ignore[attr-defined]
        if not endpoints_for(user).exists():
            del self.fields["endpoint"]
        if study.task != Counter.task:
            del self.fields["regroup"]
