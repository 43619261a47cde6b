"""From an audit to a study in which people check a random sample of its answers."""

from typing import Any

from django.contrib.auth.models import User
from django.utils import timezone

from analysis.errors import InputError
from annotation.actions.items import NewItem, add_items
from annotation.actions.studies import create_study, set_status
from annotation.models import Study
from annotation.taxonomy import default_taxonomy
from models_app.graders.site.judge import BuiltInGraders
from models_app.graders.verdicts import verdict_of as graded
from models_app.models import Prediction, Run
from models_app.topics.method import DEFAULT_METHOD
from models_app.topics.site import runs as topic_runs
from models_app.topics.site.judge import TopicModel
from models_app.topics.verdicts import verdict_of as classified
from reports.models import Audit
from reports.sampling import draw_sample

USUAL_SAMPLE = 100
BATCH = 250


def most_questions(audit: Audit) -> int:
    return len({row["cluster"] or row["id"] for row in audit.evidence["answers"]})


def send_to_people(
    audit: Audit, slug: str, size: int | None = None, user: User | None = None
) -> Study:
    """An open study of all the answers with the models' verdicts, in which only a random sample
    of `size` questions goes to annotators. Its report corrects the audit's figures."""
    if not audit.finished_at:
        raise InputError("The audit has not finished yet.")
    most = most_questions(audit)
    if size is not None and not 1 <= size <= most:
        raise InputError(f"The sample must have from 1 to {most:,} questions, not {size:,}.")
    study = create_study(slug, "confidence", user, name=str(audit)[:200])
    # Filled in short transactions, since on SQLite other studies' voters wait behind each.
    try:
        _fill(study, audit, user)
        draw_sample(study, size or min(USUAL_SAMPLE, most), user)
    except BaseException:
        study.delete()
        raise
    set_status(study, "open", user)
    audit.study = study
    audit.save(update_fields=["study"])
    return study


def _fill(study: Study, audit: Audit, user: User | None) -> None:
    bot, answers = audit.evidence["bot"], audit.evidence["answers"]

    def run(kind: str, model: str, **fields: Any) -> Run:
        return study.runs.create(
            kind=kind, model=model, user=user, finished_at=timezone.now(), **fields
        )

    generation = run(
        "generation",
        audit.plan["bot"],
        revision=(bot.get("revision") or "")[:100],
        settings=bot | {"name": audit.name},
        results={"answers": len(answers)},
    )
    grading = run(
        "grading",
        BuiltInGraders.methods["default"][0],
        task="confidence",
        in_use_since=timezone.now(),
        revision=audit.evidence["graders"],
        settings={"method": "default"},
        results={"graded": len(answers)},
    )
    topics = run(
        topic_runs.KIND,
        DEFAULT_METHOD.model_name,
        task="topic",
        in_use_since=timezone.now(),
        settings=TopicModel.draft(study, None).settings,
    )
    for start in range(0, len(answers), BATCH):
        rows = answers[start : start + BATCH]
        add_items(study, [_item(row, audit.name, generation) for row in rows])
        added = study.items.filter(key__in=[row["id"] for row in rows])
        ids = dict(added.values_list("key", "pk"))
        Prediction.objects.bulk_create(
            Prediction.of(by, ids[row["id"]], verdict)
            for row in rows
            for by, verdict in (
                (grading, graded(row["grade"])),
                (topics, classified(row["topic"], default_taxonomy())),
            )
        )
    topics.results = topic_runs.summary(topics)
    topics.save()


def _item(row: dict[str, Any], bot: str, run: Run) -> NewItem:
    data = {name: row[name] for name in ("question", "gold_answers", "answer")} | {"bot": bot}
    generation = {name: row[name] for name in ("log_probability", "cut_off")}
    generation |= {"run": run.pk, "sample": 1, "empty": not row["answer"].strip()}
    return NewItem(row["id"], data, row["extra"], row["cluster"], generation, target=0)
