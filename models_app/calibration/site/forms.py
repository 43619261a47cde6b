"""The forms that start a run, ask its result a question, and send it to people."""

from typing import Any

from django import forms

from models_app.bots.site.forms import ChooseBotForm
from models_app.calibration.settings import DEFAULT_RUN, MAX_STEPS
from models_app.calibration.site.actions import BLIND_QUESTIONS, MAX_QUESTION
from models_app.calibration.site.stored import KINDS


class Percentage(forms.FloatField):
    """Typed from 0 to 100, and cleaned to a share."""

    def __init__(self, share: float, **options: Any) -> None:
        super().__init__(initial=share, min_value=0, max_value=99, **options)

    def prepare_value(self, value: Any) -> Any:
        return f"{100 * value:g}" if isinstance(value, float) else value

    def clean(self, value: Any) -> float:
        return float(super().clean(value)) / 100


class TrainingForm(ChooseBotForm):
    kind = forms.ChoiceField(choices=list(KINDS.items()), initial="calibration")
    grader = forms.ChoiceField(
        label="Answers that people have not judged",
        choices=[("learned", "Use the learned grader"), ("match", "Use the match rule")],
    )
    seed = forms.IntegerField(initial=0, min_value=0, help_text="Of the split and of training.")
    target_accuracy = Percentage(
        DEFAULT_RUN.target_accuracy,
        label="Accuracy when confident, in percent",
        help_text="The bot is confident as often as this allows.",
    )
    min_confident = Percentage(
        DEFAULT_RUN.min_confident,
        label="Least share of confident answers, in percent",
        help_text="A bot that is never confident is never wrong, so this wins over the target.",
    )
    steps = forms.IntegerField(
        label="Training steps",
        initial=DEFAULT_RUN.steps,
        min_value=3,
        max_value=MAX_STEPS,
        help_text="For a local controlled bot. With far fewer, it may not learn the tones.",
    )
    field_order = ("kind", "bot")


class AskForm(forms.Form):
    question = forms.CharField(label="Your question", max_length=MAX_QUESTION)


class BlindStudyForm(forms.Form):
    slug = forms.SlugField(label="Short name of the new study", max_length=50)
    questions = forms.IntegerField(
        initial=BLIND_QUESTIONS, min_value=1, help_text="Each gives two answers to judge."
    )
