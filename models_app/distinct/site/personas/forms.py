"""The forms of a persona's page."""

from __future__ import annotations

from django import forms

from models_app.distinct.site.personas.actions import MAX_ENTRIES
from models_app.distinct.site.probes.forms import BotForm
from models_app.models import Bot


class GiveForm(BotForm):
    bot = forms.ModelChoiceField(Bot.objects.none(), empty_label=None)


class EntryForm(forms.Form):
    question = forms.CharField(required=False, widget=forms.Textarea({"rows": 2}))
    answer = forms.CharField(required=False, widget=forms.Textarea({"rows": 2}))


EntryForms = forms.formset_factory(EntryForm, max_num=MAX_ENTRIES + 1, absolute_max=MAX_ENTRIES + 1)
