"""Whether a bot's answers so far are enough to learn from, said before a run is waited for."""

from dataclasses import dataclass

from django.db.models import Count, Q

from annotation.models import Study
from models_app.calibration.questions import MIN_OF_EACH_CLASS
from models_app.models import Run

SAFE_OF_EACH_CLASS = 4 * MIN_OF_EACH_CLASS
"""Half of the answers train the calibrator, and chance may halve their share again."""


@dataclass(frozen=True)
class Outlook:
    bot: str
    right: int
    wrong: int

    @property
    def lacks(self) -> str:
        """Which kind of answer is scarce: right, wrong, or neither."""
        if min(self.right, self.wrong) >= SAFE_OF_EACH_CLASS:
            return ""
        return "right" if self.right <= self.wrong else "wrong"


def outlooks(study: Study) -> list[Outlook]:
    """By the newest grading, for each bot that a run can be made of."""
    run = Run.objects.finished(study, "grading").first()
    if run is None:
        return []
    counts = (
        run.predictions.filter(item__bot__in=study.bots.filter(trained_by=None).values("name"))
        .values_list("item__bot")
        .annotate(
            right=Count("pk", filter=Q(values__predicted_correct=True)),
            wrong=Count("pk", filter=Q(values__predicted_correct=False)),
        )
        .order_by("item__bot")
    )
    return [Outlook(*row) for row in counts]
