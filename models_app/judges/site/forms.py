"""The forms that start a judge."""

from typing import Any

from django import forms

from annotation.models import Study
from models_app.embeddings import SMALL_ENCODER
from models_app.graders.models import Models
from models_app.judges.site.actions import last_asked
from models_app.judges.site.aligning import MOST_EXAMPLES
from models_app.judges.site.bot import MOST_INSTRUCTIONS
from models_app.judges.site.items import labelled
from models_app.judges.site.kinds import methods_for
from models_app.models import Bot, Run


class JudgeForm(forms.Form):
    """It starts from what was last asked for."""

    method = forms.ChoiceField()
    judge = forms.ModelChoiceField(
        Bot.objects.none(), label="Bot to judge with", required=False, empty_label=None
    )
    encoder = forms.CharField(
        label="Encoder to fine-tune",
        required=False,
        max_length=400,
        widget=forms.TextInput({"placeholder": SMALL_ENCODER}),
    )
    nli = forms.CharField(
        label="NLI model, for meaning and support",
        required=False,
        max_length=200,
        widget=forms.TextInput({"placeholder": Models.nli}),
    )
    embedder = forms.CharField(
        label="Sentence encoder, for tone",
        required=False,
        max_length=200,
        widget=forms.TextInput({"placeholder": Models.embedder}),
    )

    def __init__(self, study: Study, data: Any) -> None:
        super().__init__(data)
        offered, self.bots = methods_for(study), study.bots.filter(trained_by=None)
        self.methods = {method: kind.methods[method] for method, kind in offered.items()}
        self.fields["method"] = forms.ChoiceField(choices=[(name, name) for name in offered])
        self.fields["judge"].queryset = self.bots  # type: ignore[attr-defined]
        if "encoder" not in offered:
            del self.fields["encoder"], self.fields["nli"], self.fields["embedder"]
        last = last_asked(study, *{kind.run_kind for kind in offered.values()})
        asked = last.settings if last else {}
        self.initial = {
            "method": asked["method"] if asked.get("method") in offered else next(iter(offered)),
            "judge": self.bots.filter(name=asked.get("judge")).first(),
            **{name: asked.get(name) for name in ("encoder", "nli", "embedder")},
        }


class AlignForm(forms.Form):
    instructions = forms.CharField(
        label="Instructions for the judge alone",
        required=False,
        max_length=MOST_INSTRUCTIONS,
        widget=forms.Textarea({"rows": 4}),
        help_text="They follow the study’s guidelines, which people get too.",
    )
    examples = forms.IntegerField(
        label="People’s decisions to show it as examples",
        min_value=0,
        max_value=MOST_EXAMPLES,
        help_text="Sayso picks first those that it got most surely wrong.",
    )
    trial = forms.BooleanField(
        label="Try it on the labelled items only, and leave the judge in use as it is",
        required=False,
    )

    def __init__(self, run: Run, data: Any) -> None:
        initial = {
            "instructions": run.settings.get("instructions"),
            "trial": labelled(run.study).exists(),
        }
        super().__init__(
            data, initial=initial | {"examples": len(run.settings.get("examples", ()))}
        )
