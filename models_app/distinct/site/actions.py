"""Starting the counter or the pipeline, and handing what the pipeline found to people."""

from typing import Any

from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.db import transaction

from analysis.errors import InputError
from analysis.progress import Progress
from annotation.access import may_create_studies
from annotation.actions.items import NewItem, add_items
from annotation.actions.studies import create_study
from annotation.models import Study
from jobs.models import Job
from jobs.registry import Result
from models_app.distinct.site.judge import Counter, Pipeline
from models_app.judges.site.actions import last_asked, start_judge
from models_app.judges.site.running import run_inline
from models_app.models import Run

SORTABLE = 12
"""The most answers that a person is asked to sort at once."""


def start_run(
    study: Study, user: User | None = None, *, regroup: bool = False, **asked: Any
) -> Job:
    """Counts each set of a `distinct` study. With `regroup`, or on another task, finds the sets."""
    kind = Pipeline if regroup or study.task != Counter.task else Counter
    return start_judge(kind.draft(study, user, **asked), user)


def count_new_sets(study: Study, progress: Progress) -> Result:
    """Here and now, as after a bot has answered, and as last time unless that cost money."""
    last = last_asked(study, Counter.run_kind)
    asked = Counter.options_of(last) if last and not last.settings["endpoint"] else {}
    return run_inline(Counter.draft(study, None, **asked), progress)


@transaction.atomic
def study_from_findings(run: Run, slug: str, user: User | None = None) -> Study:
    """A draft `distinct` study of the pipeline's sets. A large one gives an even sample."""
    if run.kind != Pipeline.run_kind or not run.findings.exists():
        raise InputError("This run found no sets of its own.")
    study = new_distinct_study(run.study, slug, user)
    items = []
    for number, finding in enumerate(run.findings.order_by("cluster", "bot").iterator(500), 1):
        total = len(finding.answers)
        kept = sorted({at * total // SORTABLE for at in range(SORTABLE)})
        data = {
            "questions": [finding.questions[at] for at in kept],
            "answers": [finding.answers[at] for at in kept],
            **({"bot": finding.bot} if finding.bot else {}),
        }
        extra = {"probe": finding.question, "topic": finding.topic}
        items.append(NewItem(str(number), data, extra, finding.cluster))
    add_items(study, items)
    return study


def new_distinct_study(origin: Study, slug: str, user: User | None) -> Study:
    if user and not may_create_studies(user):
        raise PermissionDenied("Ask the site’s admin to let you create studies.")
    return create_study(slug, "distinct", user, name=f"{origin.name[:80]}: consistency")
