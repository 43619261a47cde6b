"""What the job needs to know of each kind of judge. A subject keeps its own in `site/judge.py`."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, ClassVar

from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.utils.module_loading import import_string

from analysis.errors import InputError
from analysis.progress import Progress
from analysis.words import counted
from annotation.files.writing import batched
from annotation.models import Item, Study
from jobs.registry import Queue
from models_app.graders.refit import fold_of
from models_app.judges.llm.briefing import Cost
from models_app.judges.protocol import Judge
from models_app.judges.site.items import same_run, waiting
from models_app.models import Run

KINDS = (
    "models_app.graders.site.judge.BuiltInGraders",
    "models_app.graders.site.judge.RefittedGraders",
    "models_app.topics.site.judge.TopicModel",
    "models_app.distinct.site.judge.Counter",
    "models_app.distinct.site.judge.Pipeline",
    "models_app.judges.site.bot.BotAsJudge",
    "models_app.judges.site.refitted.Refitted",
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
    """It costs nothing, so it takes in new items without being asked."""
    page: ClassVar[str] = "grading-run"
    stage: ClassVar[str] = "Judging"

    @classmethod
    def offered(cls, study: Study) -> bool:
        return cls.task in (None, study.task)

    @classmethod
    def made(cls, run: Run) -> bool:
        method = run.settings.get("method")
        return run.kind == cls.run_kind and method in cls.methods and "of" not in run.settings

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

    @property
    def outdated(self) -> bool:
        """Whether the study's guidelines or questions are no longer those that it was given."""
        return False

    def missing(self, trial: bool = False) -> QuerySet[Item]:
        """What it would be asked. A trial takes only the items that people have labelled."""
        items = waiting(self.run if self.run.pk else same_run(self.run) or self.run)
        return items.filter(label__isnull=False) if trial else items

    def cost(self, trial: bool = False) -> Cost | None:
        """Of a draft. None for a judge that nobody is paid for."""
        return None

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
        return f"Judged {counted(self.run.results['graded'], 'item')}."


class CrossFitted(Kind):
    """Learns from votes. Each part is a fold, judged by a model that saw no label of its clusters.

    Unlabelled items too take their fold's model, so that the errors seen on the labelled ones
    are those made on the rest. A figure that people's labels correct relies on this.
    """

    def note_fit(self, folds: int, labels: int) -> None:
        self.run.settings |= {"folds": folds, "labels": labels}
        self.run.settings |= {"fitted_on_votes": True, "cross_fitted": True}

    def parts(self, waiting: QuerySet[Item]) -> Iterable[list[int]]:
        folds = defaultdict(list)
        for pk, cluster in waiting.values_list("pk", "cluster").iterator():
            folds[self.fold(cluster)].append(pk)
        return folds.values()

    def fold(self, cluster: str) -> int:
        return fold_of(cluster, self.run.settings["folds"])

    def fold_of_part(self, part: list[int]) -> int:
        return self.fold(Item.objects.get(pk=part[0]).cluster)


def kinds() -> list[type[Kind]]:
    return [import_string(path) for path in KINDS]


def kind_of(run: Run) -> Kind:
    return next((kind for kind in kinds() if kind.made(run)), Kind)(run)


def methods_for(study: Study) -> dict[str, type[Kind]]:
    """The ways to answer the study's own questions. Of two with one name, the first is offered."""
    methods: dict[str, type[Kind]] = {}
    for kind in (kind for kind in kinds() if kind.offered(study)):
        methods |= {method: kind for method in kind.methods if method not in methods}
    return methods


def draft_for(study: Study, user: User | None, method: str | None, **options: Any) -> Run:
    """With no method, it is the one that the options belong to."""
    offered = methods_for(study)
    for_bot = any(options.get(name) is not None for name in ("judge", "instructions", "examples"))
    method = method or ("judge" if for_bot else "default")
    if method == "default" and method not in offered:
        raise InputError(f"The {study.task} task has no built-in judge. Name a bot to judge with.")
    if method not in offered:
        raise InputError(
            f"A {study.task} study has no method “{method}”. Choose from: {', '.join(offered)}."
        )
    return offered[method].draft(study, user, method, **options)
