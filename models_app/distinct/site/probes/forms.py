"""The forms of the probes page."""

from __future__ import annotations

from typing import Any

from django import forms

from annotation.models import Study
from models_app.models import Bot


class BotForm(forms.Form):
    """Has a choice of the study's bots, under the name `choice`."""

    choice = "bot"

    def __init__(self, study: Study, data: Any = None, **options: Any) -> None:
        super().__init__(data, **options)
        self.fields[self.choice].queryset = study.bots.filter(trained_by=None)  # type: ignore[attr-defined]


class ParaphraseForm(BotForm):
    questions = forms.CharField(
        widget=forms.Textarea({"rows": 4, "placeholder": "How long is the warranty?"}),
        help_text="One a line.",
    )
    bot = forms.ModelChoiceField(Bot.objects.none(), label="Reworded by", empty_label=None)


class AskForm(BotForm):
    choice = "bots"

    bots = forms.ModelMultipleChoiceField(Bot.objects.none(), widget=forms.CheckboxSelectMultiple)
    builtin = forms.BooleanField(label="Ask the built-in probes too", required=False, initial=True)
    slug = forms.SlugField(
        label="The address of the study for the answers", required=False, max_length=50
    )


class ProbeForm(forms.Form):
    paraphrases = forms.CharField(label="Wordings, one a line", widget=forms.Textarea({"rows": 4}))

    def wordings(self) -> list[str]:
        return list(self.cleaned_data["paraphrases"].splitlines())
