"""What the page and the API both read about a run."""

from dataclasses import dataclass
from typing import Any

from django.shortcuts import get_object_or_404

from annotation.models import Study
from models_app.models import Run
from models_app.topics.site import runs
from reports.topics.labels import LabelSet, find_set, label_sets


@dataclass(frozen=True)
class Results:
    run: Run
    others: list[LabelSet]
    """The labels that the run can be set against."""
    reference: LabelSet | None

    def scores(self) -> dict[str, Any] | None:
        from reports.topics.scores import scores_of

        return scores_of(self.run, self.reference) if self.reference else None


def find_run(study: Study, pk: int) -> Run:
    return get_object_or_404(Run.objects.finished(study, runs.KIND), pk=pk)


def results_of(run: Run, against: str = "") -> Results:
    """Unless asked otherwise, the reference is people's labels, or else an imported column."""
    sets = label_sets(run.study, runs.taxonomy_of(run))
    others = [one for one in sets if one.key != f"run:{run.pk}"]
    usual = next((one for one in others if not one.key.startswith("run:")), None)
    return Results(run, others, find_set(others, against) if against else usual)
