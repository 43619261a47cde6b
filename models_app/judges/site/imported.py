"""A file of another tool's verdicts, kept as a judge; and any judge's verdicts, for an export."""

from collections.abc import Iterable, Iterator

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Count
from django.utils import timezone

from annotation.models import Study
from annotation.transfer.store import JudgeInUse, StoredPrediction
from models_app.judges.protocol import Verdict
from models_app.judges.site.items import predictions_of
from models_app.judges.site.running import store
from models_app.models import Prediction, Run


class Predictions:
    def has(self, study: Study, name: str, digest: str) -> bool:
        return Run.objects.judges(study).filter(model=name, revision=digest).exists()

    def add(
        self,
        study: Study,
        name: str,
        digest: str,
        batches: Iterable[list[StoredPrediction]],
        user: User | None,
    ) -> int:
        """A batch at a time, so that no vote waits long. A run is no judge until it is finished."""
        same = {"kind": "grading", "model": name, "revision": digest}
        study.runs.filter(finished_at=None, **same).delete()  # Left by a process that was killed.
        run = study.runs.create(task=study.task, settings={"method": "file"}, user=user, **same)
        try:
            for batch in batches:
                store(run, ((p.item_id, Verdict(p.answer, p.chances, p.reason)) for p in batch))
            run.results = predictions_of(run).aggregate(graded=Count("answer"))
            run.finished_at = run.in_use_since = timezone.now()
            with transaction.atomic():
                run.save(update_fields=["results", "finished_at", "in_use_since"])
                study.touch()
        except BaseException:
            run.delete()
            raise
        return run.pk

    def remove(self, study: Study, judge_id: int) -> None:
        study.runs.filter(pk=judge_id).delete()

    def in_use(self, study: Study) -> JudgeInUse | None:
        run = Run.objects.in_use(study)
        return JudgeInUse(run.pk, run.model, run.predictions.count()) if run else None

    def read(self, judge: JudgeInUse, item_ids: list[int]) -> Iterator[StoredPrediction]:
        rows = Prediction.objects.filter(run=judge.id, item__in=item_ids).order_by("item")
        fields = ("item", "answer", "chances", "reason", "values")
        return (StoredPrediction(*row) for row in rows.values_list(*fields))
