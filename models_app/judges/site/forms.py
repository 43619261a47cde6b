"""The form that starts a grading."""

from typing import Any

from django import forms

from annotation.models import Study
from models_app.judges.site.methods import DEFAULT_ENCODER, METHODS
from models_app.models import Bot


class GradingForm(forms.Form):
    method = forms.ChoiceField(choices=[(name, name) for name in METHODS], initial="default")
    judge = forms.ModelChoiceField(
        Bot.objects.none(), label="Bot to judge with", required=False, empty_label=None
    )
    encoder = forms.CharField(
        label="Encoder to fine-tune",
        required=False,
        max_length=400,
        widget=forms.TextInput({"placeholder": DEFAULT_ENCODER}),
    )

    def __init__(self, study: Study, *args: Any) -> None:
        super().__init__(*args)
        self.fields["judge"].queryset = study.bots.filter(trained_by=None)  # type: ignore[attr-defined]
