"""The form that starts a judge."""

from typing import Any

from django import forms

from annotation.models import Study
from models_app.embeddings import SMALL_ENCODER
from models_app.judges.site.actions import last_asked
from models_app.judges.site.kinds import methods_for


class JudgeForm(forms.Form):
    """It starts from what was last asked for."""

    method = forms.ChoiceField()
    encoder = forms.CharField(
        label="Encoder to fine-tune",
        required=False,
        max_length=400,
        widget=forms.TextInput({"placeholder": SMALL_ENCODER}),
    )

    def __init__(self, study: Study, data: Any) -> None:
        offered = methods_for(study)
        last = last_asked(study, *{kind.run_kind for kind in offered.values()})
        first = {"method": next(iter(offered), None)}
        super().__init__(data, initial=first | (last.settings if last else {}))
        self.methods = {method: kind.methods[method] for method, kind in offered.items()}
        self.fields["method"] = forms.ChoiceField(choices=[(name, name) for name in offered])
        if "encoder" not in offered:
            del self.fields["encoder"]
