"""The graders as a study's judge: as shipped, or refitted on its votes."""

import shutil
import tempfile
from functools import cached_property
from pathlib import Path
from typing import Any

from django.contrib.auth.models import User

from analysis.progress import Progress
from annotation.models import Study
from annotation.storage import save_whole
from jobs.registry import Queue
from models_app.bots.site.actions import check_folder
from models_app.embeddings import SMALL_ENCODER
from models_app.graders.answered import Answered
from models_app.graders.confidence.encoder import load_encoder
from models_app.graders.grade import SHIPPED, shipped_revision
from models_app.graders.refit import Labelled, check_labels, refit
from models_app.graders.rules import RULES
from models_app.graders.saved import save_graders
from models_app.graders.verdicts import GradersJudge
from models_app.judges.comparison import correct_in
from models_app.judges.protocol import Judge
from models_app.judges.site.items import MOST_LABELS, labelled
from models_app.judges.site.kinds import CrossFitted, Kind, kind_of
from models_app.judges.site.refitted import Refitted
from models_app.models import Run


class BuiltInGraders(Kind):
    task, stage, free = "confidence", "Grading", True
    methods = {
        "default": ("Built-in graders", "Quick, and need neither votes nor a download."),
        "paper": ("Rules", "A gold alias as whole words, and stock phrases for tone."),
    }

    @classmethod
    def draft(cls, study: Study, user: User | None, method: str, **options: Any) -> Run:
        return cls.new_run(study, cls.methods[method][0], method=method)

    def check(self, progress: Progress) -> None:
        self.run.revision = shipped_revision()

    def load(self, learnt: Any, part: list[int], progress: Progress) -> Judge:
        return GradersJudge(RULES if self.run.settings["method"] == "paper" else SHIPPED)

    def conclude(self, learnt: Any, seconds: float, judged: int, progress: Progress) -> str:
        return f"Graded {self.run.results['graded']:,} answers."


class RefittedGraders(CrossFitted, BuiltInGraders):
    methods = {
        "refit": ("Refitted on votes", "The built-in graders, corrected by this study’s labels."),
        "encoder": ("Fine-tuned encoder", "As refitted, with an encoder trained for tone."),
    }

    @classmethod
    def draft(cls, study: Study, user: User | None, method: str, **options: Any) -> Run:
        if method == "refit" and (of := options.get("of")) and not kind_of(of).free:
            return Refitted.draft(study, user, method, of=of)
        run = super().draft(study, user, method)
        if method == "encoder":
            run.settings["encoder"] = options.get("encoder") or SMALL_ENCODER
            check_folder(run.settings["encoder"], user)
        return run

    @property
    def encoder(self) -> str | None:
        name: str | None = self.run.settings.get("encoder")
        return name

    @property
    def queue(self) -> Queue:
        return "models" if self.encoder else "default"

    @cached_property
    def labels(self) -> list[Labelled]:
        rows = labelled(self.run.study).values_list("data", "cluster", "label")[:MOST_LABELS]
        return [
            Labelled(Answered.of(data), cluster, correct_in(label), label.get("confidence"))
            for data, cluster, label in rows
            if label
        ]

    def check(self, progress: Progress) -> None:
        super().check(progress)
        check_labels(self.labels, self.encoder)
        if self.encoder:
            load_encoder(self.encoder)
        self.run.settings["encoder"] = self.encoder
        self.note_fit(folds=3 if self.encoder else 5, labels=len(self.labels))

    def load(self, learnt: Any, part: list[int], progress: Progress) -> Judge:
        fold = self.fold_of_part(part)
        others = [row for row in self.labels if self.fold(row.cluster) != fold]
        return GradersJudge(refit(others, self.encoder, progress))

    def conclude(self, learnt: Any, seconds: float, judged: int, progress: Progress) -> str:
        """Keeps the graders fitted on all labels, to download."""
        if "file" not in self.run.results:
            name = f"studies/{self.run.study_id}/graders/{self.run.pk}.zip"
            with tempfile.TemporaryDirectory() as scratch:
                (folder := Path(scratch, "grader")).mkdir()
                save_graders(refit(self.labels, self.encoder, progress), folder)
                with Path(shutil.make_archive(str(folder), "zip", folder)).open("rb") as archive:
                    self.run.results["file"] = save_whole(name, archive)
        return super().conclude(learnt, seconds, judged, progress)
