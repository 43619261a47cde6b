"""Starting the counter or the pipeline, and handing what the pipeline found to people."""

from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.db import transaction

from analysis.errors import InputError
from annotation.access import has_role, may_create_studies
from annotation.actions.items import NewItem, add_items
from annotation.actions.studies import create_study
from annotation.models import Role, Study
from jobs.actions import start
from jobs.models import Job
from models_app.bots.loading import typed_name
from models_app.bots.site.actions import check_place
from models_app.distinct.sets import check_method
from models_app.distinct.site import work
from models_app.distinct.site.sources import PIPELINE, answered
from models_app.models import Endpoint, Run

SORTABLE = 12
"""The most answers that a person is asked to sort at once."""


def start_run(
    study: Study,
    user: User | None = None,
    *,
    regroup: bool = False,
    method: str = "default",
    model: str = "",
    endpoint: Endpoint | None = None,
) -> Job:
    """Counts each set of a `distinct` study. With `regroup`, or on another task, finds the sets."""
    check_method(method)
    if not answered(study).exists():
        raise InputError("The study has no answers yet. Generate or import some first.")
    model = model.strip().removeprefix("hf:")
    if endpoint:
        if not model:
            raise InputError("Name the server’s embedding model.")
        if user and not has_role(study, user, Role.OWNER):
            raise InputError("A server can cost money, so an owner of the study starts this.")
        model = typed_name(model, served=True)
    if model:
        check_place(typed_name(model, served=False), endpoint, user)
    params = {"study": study.pk, "method": method, "model": model}
    params["endpoint"] = endpoint.pk if endpoint else None
    kind, title = work.count, "Counting distinct answers"
    if regroup or study.task != "distinct":
        kind, title = work.pipeline, "Finding inconsistent answers"
    return start(kind, params, title=title, scope=study.scope, user=user, once=True)


@transaction.atomic
def study_from_findings(run: Run, slug: str, user: User | None = None) -> Study:
    """A draft `distinct` study of the pipeline's sets. A large one gives an even sample."""
    if run.kind != PIPELINE or not run.findings.exists():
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
