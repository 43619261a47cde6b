"""What the job needs to know of each kind of judge. A subject keeps its own in `site/judge.py`."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, ClassVar

from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.utils.module_loading import import_string

from analysis.errors import InputError
from analysis.progress import Progress
from annotation.files.writing import batched
from annotation.models import Item, Study
from jobs.registry import Queue
from models_app.judges.protocol import Judge
from models_app.models import Run

KINDS = (
    "models_app.graders.site.judge.BuiltInGraders",
    "models_app.graders.site.judge.RefittedGraders",
    "models_app.topics.site.judge.TopicModel",
    "models_app.distinct.site.judge.Counter",
    "models_app.distinct.site.judge.Pipeline",
)


@dataclass
class Kind:
    """One run of a kind of judge. The job takes the steps from `check` to `conclude` in order.

    The class itself stands for verdicts that were made elsewhere.
    """

    run: Run

    run_kind: ClassVar[str] = "grading"
    task: ClassVar[str | None] = None
    """The task whose questions it answers. None for any."""
    methods: ClassVar[dict[str, tuple[str, str]]] = {}
    """A title and a sentence for each."""
    free: ClassVar[bool] = False
    """It costs nothing and needs no download, so it takes in new items without being asked."""
    page: ClassVar[str] = "grading-run"
    stage: ClassVar[str] = "Judging"

    @classmethod
    def draft(cls, study: Study, user: User | None, method: str, **options: Any) -> Run:
        """The run that a request asks for, unsaved. Raises InputError."""
        raise NotImplementedError

    @classmethod
    def new_run(cls, study: Study, model: str, **settings: Any) -> Run:
        task = study.task if cls.task is None else cls.task
        return Run(study=study, kind=cls.run_kind, task=task, model=model, settings=settings)

    @classmethod
    def choices(cls) -> list[tuple[str, str]]:
        return [(name, f"{title}. {about}") for name, (title, about) in cls.methods.items()]

    @property
    def title(self) -> str:
        return self.run.model

    @property
    def queue(self) -> Queue:
        return "default"

    @property
    def sizes(self) -> tuple[int, int]:
        """The items for one worker at a time, and those between two checkpoints."""
        return 5_000, 250

    def check(self, progress: Progress) -> None:
        """Fills in the revision and the settings that follow from the study. The run is stored
        only afterwards, so an InputError leaves none behind."""

    def learn(self, progress: Progress) -> Any:
        """Once for a run. The result, which is JSON, goes to `load` and `conclude`."""

    def parts(self, waiting: QuerySet[Item]) -> Iterable[list[int]]:
        return batched(waiting.values_list("pk", flat=True), self.sizes[0])

    def load(self, learnt: Any, part: list[int], progress: Progress) -> Judge:
        raise NotImplementedError

    def read(self, item: Item) -> dict[str, Any]:
        """What its judge is given of an item."""
        return dict(item.data)

    def conclude(self, learnt: Any, seconds: float, judged: int, progress: Progress) -> str:
        """Adds to `run.results`, and says what was done. The job judged so many in so long."""
        return f"Judged {self.run.results['graded']:,} items."


def kinds() -> list[type[Kind]]:
    return [import_string(path) for path in KINDS]


def kind_of(run: Run) -> Kind:
    method = run.settings.get("method")
    return next((k for k in kinds() if k.run_kind == run.kind and method in k.methods), Kind)(run)


def methods_for(study: Study) -> dict[str, type[Kind]]:
    """The ways to answer the study's own questions."""
    fitting = (kind for kind in kinds() if kind.task in (None, study.task))
    return {method: kind for kind in fitting for method in kind.methods}


def draft_for(study: Study, user: User | None, method: str, **options: Any) -> Run:
    offered = methods_for(study)
    if method not in offered:
        raise InputError(
            f"A {study.task} study has no method “{method}”. Choose from: {', '.join(offered)}."
        )
    return offered[method].draft(study, user, method, **options)
