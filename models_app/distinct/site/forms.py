"""The forms of the consistency pages."""

from __future__ import annotations

from typing import Any

from django import forms
from django.contrib.auth.models import User

from annotation.models import Study
from models_app.bots.site.endpoints import endpoints_for
from models_app.models import Endpoint

METHODS = (
    ("default", "Default: what answers assert"),
    ("paper", "As published: k-means and silhouettes"),
)


class RunForm(forms.Form):
    method = forms.ChoiceField(choices=METHODS)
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
    regroup = forms.BooleanField(
        label="Ignore the study’s sets and group the questions afresh, as for a chat log",
        required=False,
    )

    def __init__(self, study: Study, user: User, data: Any) -> None:
        super().__init__(data)
        self.fields["endpoint"].queryset = endpoints_for(user)  # type: ignore[attr-defined]
        if not endpoints_for(user).exists():
            del self.fields["endpoint"]
        if study.task != "distinct":
            del self.fields["regroup"]
