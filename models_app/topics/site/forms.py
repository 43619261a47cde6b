"""What the topics page asks."""

from typing import Any

from django import forms

from annotation import plain_yaml
from annotation.models import Study
from annotation.taxonomy import default_taxonomy
from models_app.judges.site.actions import last_asked
from models_app.topics.method import DEFAULT_MODELS, ENGLISH_ENCODER
from models_app.topics.site import runs
from models_app.topics.site.actions import MOST_ITEMS
from models_app.topics.site.judge import TopicModel
from models_app.topics.site.references import LabelSet


class ClassifyForm(forms.Form):
    """It starts from what was last asked for."""

    method = forms.ChoiceField(choices=TopicModel.choices())
    model = forms.CharField(
        required=False,
        max_length=300,
        help_text="Optional: a Hugging Face encoder or, for the paper’s method, an NLI model.",
    )
    threshold = forms.FloatField(
        required=False,
        min_value=0,
        max_value=1,
        help_text="Optional: an item whose best topic scores less becomes “other”.",
    )
    learn_from_votes = forms.BooleanField(
        required=False, initial=True, help_text="Used only where it wins on held-out items."
    )
    taxonomy = forms.CharField(
        required=False,
        widget=forms.Textarea(
            {"class": "mono", "rows": 4, "placeholder": "billing: [refund, invoice]\nshipping:"}
        ),
        help_text="Optional: your own topics, in YAML or JSON. By default, the paper’s 18.",
    )

    def __init__(self, study: Study, data: Any) -> None:
        super().__init__(data)
        del self.fields["taxonomy" if runs.own_taxonomy(study) else "learn_from_votes"]
        if last := last_asked(study, runs.KIND):
            own = runs.taxonomy_of(last) != default_taxonomy()
            usual = (*DEFAULT_MODELS.values(), ENGLISH_ENCODER)  # The last was 0.1's default.
            self.initial = last.settings | {
                "model": "" if last.model in usual else last.model,
                "taxonomy": plain_yaml.dump(last.settings["taxonomy"]) if own else "",
            }


class CompareForm(forms.Form):
    rival = forms.ChoiceField(label="Set these topics beside")
    size = forms.IntegerField(label="Items", initial=200, min_value=1, max_value=MOST_ITEMS)
    only_differing = forms.BooleanField(label="Only items where the two differ", required=False)
    slug = forms.SlugField(label="Short name of the new study", max_length=50)

    def __init__(self, *args: Any, rivals: list[LabelSet], **options: Any) -> None:
        super().__init__(*args, **options)
        self.fields["rival"].choices = [(one.key, one.title) for one in rivals]  # type: ignore[attr-defined]
