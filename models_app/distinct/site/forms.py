"""The forms of the consistency pages."""

from __future__ import annotations

from typing import Any

from django import forms
from django.contrib.auth.models import User

from annotation.models import Study
from models_app.bots.site.endpoints import endpoints_for
from models_app.distinct.site.personas import MAX_ENTRIES
from models_app.models import Bot, Endpoint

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
    slug = forms.SlugField(label="The new study’s address", required=False, max_length=50)


class GiveForm(BotForm):
    bot = forms.ModelChoiceField(Bot.objects.none(), empty_label=None)


class ProbeForm(forms.Form):
    question = forms.CharField(required=False)
    paraphrases = forms.CharField(
        label="Wordings", widget=forms.Textarea({"rows": 4}), help_text="One a line."
    )


class EntryForm(forms.Form):
    question = forms.CharField(required=False, widget=forms.Textarea({"rows": 2}))
    answer = forms.CharField(required=False, widget=forms.Textarea({"rows": 2}))


EntryForms = forms.formset_factory(EntryForm, max_num=MAX_ENTRIES + 1, absolute_max=MAX_ENTRIES + 1)
