"""The forms for bots and servers."""

from __future__ import annotations

from typing import Any

from django import forms
from django.contrib.auth.models import User

from annotation.models import Study
from models_app.bots.examples import typed_examples
from models_app.bots.loading import typed_name
from models_app.bots.protocol import MAX_TOKENS
from models_app.bots.site.actions import MAX_SAMPLES
from models_app.bots.site.endpoints import endpoints_for
from models_app.models import Bot, Endpoint

SUGGESTED = (
    "HuggingFaceTB/SmolLM2-360M-Instruct",
    "HuggingFaceTB/SmolLM2-135M-Instruct",
    "google/flan-t5-base",
)
STYLES = (
    ("", "Its own answer, with no prompt from Sayso"),
    ("factual", "A short factual answer"),
    ("chat", "Its own answer, and from a base model a reply in a conversation"),
)


class LimitForm(forms.Form):
    limit = forms.IntegerField(
        label="Questions to ask",
        required=False,
        min_value=1,
        max_value=10**9,
        widget=forms.NumberInput({"placeholder": "All"}),
    )


class AmountForm(LimitForm):
    samples = forms.IntegerField(
        label="Answers to each", required=False, initial=1, min_value=1, max_value=MAX_SAMPLES
    )

    def amount(self) -> dict[str, Any]:
        return {"limit": self.cleaned_data["limit"], "samples": self.cleaned_data["samples"] or 1}


class AskingForm(forms.Form):
    """Which model to ask, where, and how."""

    endpoint = forms.ModelChoiceField(
        Endpoint.objects.none(),
        label="Runs on",
        required=False,
        empty_label="The worker, from Hugging Face",
    )
    model = forms.CharField(
        max_length=400,
        required=False,
        widget=forms.TextInput(
            {"list": "models", "placeholder": SUGGESTED[0], "spellcheck": "false"}
        ),
        help_text="Its name on the Hugging Face hub or the server. Your own endpoint needs none.",
    )
    system = forms.CharField(
        label="Persona or system prompt",
        required=False,
        max_length=20_000,
        widget=forms.Textarea({"rows": 3}),
    )
    temperature = forms.FloatField(
        required=False,
        initial=0,
        min_value=0,
        max_value=2,
        help_text="0 gives the likeliest answer. Several answers to each question need more.",
    )
    max_tokens = forms.IntegerField(
        label="Longest answer, in tokens",
        required=False,
        min_value=1,
        max_value=MAX_TOKENS,
        widget=forms.NumberInput({"placeholder": "Automatic"}),
    )

    def __init__(self, user: User, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["endpoint"].queryset = endpoints_for(user)  # type: ignore[attr-defined]

    def clean_model(self) -> str:
        endpoint, model = self.cleaned_data.get("endpoint"), str(self.cleaned_data["model"])
        if not (model or (endpoint and endpoint.call)):
            raise forms.ValidationError("This field is required.")
        return model

    def bot_name(self) -> str:
        if (endpoint := self.cleaned_data["endpoint"]) and endpoint.call:
            return f"api:{self.cleaned_data['model'].removeprefix('api:') or endpoint}"
        return typed_name(self.cleaned_data["model"], served=bool(self.cleaned_data["endpoint"]))


class BotForm(AskingForm, AmountForm):
    name = forms.CharField(
        max_length=300, required=False, help_text="For reports. Annotators never see it."
    )
    style = forms.ChoiceField(label="Ask for", choices=STYLES, required=False)
    with_sources = forms.BooleanField(label="Give it each question’s sources", required=False)
    template = forms.CharField(
        required=False,
        max_length=20_000,
        widget=forms.Textarea({"rows": 2}),
        help_text="Your own words around {question}, and around {sources} if you like.",
    )
    examples = forms.CharField(
        required=False,
        widget=forms.Textarea({"rows": 2}),
        help_text="To lead with: a question on one line, and its answer on the next.",
    )
    seed = forms.IntegerField(required=False, initial=0, min_value=0, max_value=2**31 - 1)

    BASIC = ("endpoint", "model", "name")
    field_order = (*BASIC, "style", "system", "with_sources", "template", "examples")

    def bot(self) -> dict[str, Any]:
        """The keywords of `add_bot`."""
        given = {k: v for k, v in self.cleaned_data.items() if k not in AmountForm.base_fields}
        model = self.bot_name()
        name = given["name"] or model.partition(":")[2].rpartition("/")[2]
        return given | {"model": model, "name": name, "examples": typed_examples(given["examples"])}


class ChooseBotForm(forms.Form):
    """Has a choice among the study's untrained bots, under the name `choice`."""

    choice = "bot"
    bot: Any = forms.ModelChoiceField(Bot.objects.none(), empty_label=None)

    def __init__(self, study: Study, data: Any = None, **options: Any) -> None:
        super().__init__(data, **options)
        self.bots_offered = study.bots.filter(trained_by=None).exclude(model__startswith="py:")
        self.fields[self.choice].queryset = self.bots_offered  # type: ignore[attr-defined]
