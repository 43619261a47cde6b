"""The forms for bots and servers."""

from __future__ import annotations

from typing import Any

from django import forms
from django.contrib.auth.models import User

from models_app.bots.protocol import MAX_TOKENS
from models_app.models import Endpoint
from models_app.site.bots.actions import MAX_SAMPLES
from models_app.site.bots.endpoints import endpoints_for

SUGGESTED = (
    "HuggingFaceTB/SmolLM2-360M-Instruct",
    "HuggingFaceTB/SmolLM2-135M-Instruct",
    "google/flan-t5-base",
)
STYLES = (("factual", "A short factual answer"), ("chat", "A reply in a conversation"))


class AmountForm(forms.Form):
    limit = forms.IntegerField(
        label="Questions to ask",
        required=False,
        min_value=1,
        max_value=10**9,
        widget=forms.NumberInput({"placeholder": "All"}),
    )
    samples = forms.IntegerField(
        label="Answers to each", required=False, initial=1, min_value=1, max_value=MAX_SAMPLES
    )

    def amount(self) -> dict[str, Any]:
        return {"limit": self.cleaned_data["limit"], "samples": self.cleaned_data["samples"] or 1}


class BotForm(AmountForm):
    endpoint = forms.ModelChoiceField(
        Endpoint.objects.none(),
        label="Runs on",
        required=False,
        empty_label="The worker, from Hugging Face",
    )
    model = forms.CharField(
        max_length=400,
        widget=forms.TextInput(
            {"list": "models", "placeholder": SUGGESTED[0], "spellcheck": "false"}
        ),
        help_text="Its name on the Hugging Face hub, or on the server.",
    )
    name = forms.CharField(
        max_length=300, required=False, help_text="For reports. Annotators never see it."
    )
    style = forms.ChoiceField(label="Ask for", choices=STYLES, required=False)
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
    seed = forms.IntegerField(required=False, initial=0, min_value=0, max_value=2**31 - 1)

    BASIC = ("endpoint", "model", "name")

    def __init__(self, user: User, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["endpoint"].queryset = endpoints_for(user)  # type: ignore[attr-defined]
        self.order_fields([*self.BASIC, "style", "system", "temperature", "max_tokens", "seed"])

    def bot(self) -> dict[str, Any]:
        """The keywords of `add_bot`. The model may come with its prefix, or as a hub address."""
        given = {k: v for k, v in self.cleaned_data.items() if k not in AmountForm.base_fields}
        prefix = "openai:" if given["endpoint"] and not given["model"].startswith("hf:") else "hf:"
        model = given["model"].removeprefix(prefix).removeprefix("https://huggingface.co/")
        model = model.rstrip("/")
        return given | {"model": prefix + model, "name": given["name"] or model.rpartition("/")[2]}


class EndpointForm(forms.ModelForm):  # type: ignore[type-arg]
    class Meta:
        model = Endpoint
        fields = ("name", "base_url", "key_variable", "concurrency", "limit_field", "offered")
