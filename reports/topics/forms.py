"""What the topics page asks."""

from typing import Any

from django import forms

from reports.topics.actions import MOST_ITEMS
from reports.topics.labels import LabelSet

METHODS = (
    ("default", "Nearest phrases: fast, and the more accurate"),
    ("paper", "The paper’s NLI method: seconds a turn without a GPU"),
)


class ClassifyForm(forms.Form):
    method = forms.ChoiceField(choices=METHODS)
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

    def __init__(self, *args: Any, has_own_taxonomy: bool, **options: Any) -> None:
        super().__init__(*args, **options)
        del self.fields["taxonomy" if has_own_taxonomy else "learn_from_votes"]


class CompareForm(forms.Form):
    rival = forms.ChoiceField(label="Set these topics beside")
    size = forms.IntegerField(label="Items", initial=200, min_value=1, max_value=MOST_ITEMS)
    only_differing = forms.BooleanField(label="Only items where the two differ", required=False)
    slug = forms.SlugField(label="Short name of the new study", max_length=50)

    def __init__(self, *args: Any, rivals: list[LabelSet], **options: Any) -> None:
        super().__init__(*args, **options)
        self.fields["rival"] = forms.ChoiceField(
            label=self.fields["rival"].label, choices=[(one.key, one.title) for one in rivals]
        )
