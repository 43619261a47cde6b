"""The forms of the probes page."""

from django import forms

from models_app.bots.site.forms import ChooseBotForm
from models_app.models import Bot


class ParaphraseForm(ChooseBotForm):
    questions = forms.CharField(
        widget=forms.Textarea({"rows": 4, "placeholder": "How long is the warranty?"}),
        help_text="One a line.",
    )
    bot = forms.ModelChoiceField(Bot.objects.none(), label="Reworded by", empty_label=None)
    field_order = ("questions", "bot")


class AskForm(ChooseBotForm):
    choice, bot = "bots", None

    bots = forms.ModelMultipleChoiceField(Bot.objects.none(), widget=forms.CheckboxSelectMultiple)
    builtin = forms.BooleanField(label="Ask the built-in probes too", required=False, initial=True)
    slug = forms.SlugField(
        label="The address of the study for the answers", required=False, max_length=50
    )


class ProbeForm(forms.Form):
    paraphrases = forms.CharField(label="Wordings, one a line", widget=forms.Textarea({"rows": 4}))

    def wordings(self) -> list[str]:
        return list(self.cleaned_data["paraphrases"].splitlines())
