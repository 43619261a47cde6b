"""Moves the questions, answers and verdicts that release 0.1 kept in an audit into its studies.

An audit's figures stay as they are. One that had not ended keeps the replies that were paid for,
and its job goes on from them.
"""

import hashlib
import secrets
from collections import Counter, defaultdict
from dataclasses import asdict
from importlib import import_module
from statistics import fmean
from typing import Any

from django.db import migrations, models
from django.utils.text import slugify

from annotation.tasks.registry import get_task
from annotation.taxonomy import default_taxonomy
from models_app.distinct.probes import builtin_probes

VERDICTS = import_module("models_app.migrations.0003_verdicts_of_earlier_runs")
MODELS = {
    "grading": "Built-in graders",
    "topics": "sentence-transformers/all-mpnet-base-v2",
    "distinct": "sentence-transformers/all-MiniLM-L6-v2",
}


def digest(text: str, size: int) -> bytes:
    return hashlib.blake2b(text.encode(), digest_size=size).digest()


class Mover:
    def __init__(self, apps: Any, audit: Any) -> None:
        self.apps, self.audit, named = apps, audit, audit.plan["bot"]
        model = named.strip().partition(":")[2].strip()
        self.bot = (model.rstrip("/").rpartition("/")[2] or named)[:180]
        self.replies = (audit.job and audit.job.checkpoint) or {"facts": [], "probes": []}

    def create(self, table: str, **fields: Any) -> Any:
        return self.apps.get_model(table).objects.create(**fields)

    def study(self, task: str, name: str) -> Any:
        task_type = get_task(task)
        study = self.create(
            "annotation.Study",
            slug=f"audit-{secrets.token_hex(6)}",
            name=name,
            task=task,
            config=task_type.clean_config(),
            listed=False,
            guidelines=task_type.guidelines(),
            onboarding=[asdict(example) for example in task_type.onboarding()],
        )
        self.create("annotation.Guidelines", study=study, version=1, text=study.guidelines)
        if self.audit.user:
            self.create("annotation.Membership", study=study, user=self.audit.user, role="owner")
        return study

    def run(self, study: Any, kind: str, **fields: Any) -> Any:
        audit = self.audit
        usual = {"job": audit.job, "user": audit.user, "finished_at": audit.finished_at}
        return self.create("models_app.Run", study=study, kind=kind, **usual, **fields)

    def fill(self, study: Any, questions: list[Any], answers: dict[str, Any]) -> None:
        """A question is (id, data, extra, cluster), and an answer is (data, generation)."""
        record = self.audit.evidence.get("bot", {}) if study.task == "confidence" else {}
        run = self.run(
            study,
            "generation",
            model=self.audit.plan["bot"],
            revision=(record.get("revision") or "")[:100],
            settings=record | {"name": self.bot, "samples": 1},
            results={"answers": len(answers)},
        )
        item, task = self.apps.get_model("annotation.Item"), get_task(study.task)
        short = slugify(self.bot.rpartition(":")[2])[:30]
        asked, answered = [], []
        for key, data, extra, cluster in questions:
            if not 0 < len(cluster) <= 500:
                cluster = digest(" ".join(task.cluster(data).casefold().split()), 8).hex()
            shared = {"study": study, "extra": extra, "cluster": cluster}
            shared |= {"target": 0, "open_slots": 0}
            asked.append(item(key=key, kind="question", data=data, **shared))
            if key in answers:
                said, made = answers[key]
                stem = f"{key[:400]}-{digest(key, 12).hex()}" if len(key) > 400 else key
                shared |= {"bot": self.bot, "data": data | said | {"bot": self.bot}}
                shared["generation"] = {"run": run.pk, "source": key, "sample": 1} | made
                own = f"{stem}/{short}-{digest(self.bot, 12).hex()[:8]}/1"
                answered.append(item(key=own, **shared))
        for one in asked + answered:
            one.rank = 1 + (int.from_bytes(digest(f"{study.seed} {one.key}", 8)) >> 2)
        item.objects.bulk_create(asked + answered, batch_size=500)

    def judge(self, study: Any, kind: str, values: dict[str, Any], **fields: Any) -> Any:
        """`values` are by the question's id."""
        fields = {"in_use_since": self.audit.finished_at, "task": VERDICTS.TASKS[kind]} | fields
        run = self.run(study, kind, model=MODELS[kind], **fields)
        read = {"grading": "graded", "topics": "classified", "distinct": "counted"}[kind]
        topics = VERDICTS.topics_by_node(run.settings.get("taxonomy", ()))
        prediction, rows = self.apps.get_model("models_app.Prediction"), []
        answers = study.items.filter(bot=self.bot, generation__isnull=False)
        for pk, key, made in answers.values_list("pk", "key", "generation"):
            if own := values.get(made.get("source", key)):
                row = prediction(run=run, item_id=pk, values=own)
                row.answer, row.chances, row.reason = getattr(VERDICTS, read)(own, topics)
                rows.append(row)
        prediction.objects.bulk_create(rows, batch_size=500)
        return run

    def move_questions(self) -> None:
        audit, rows = self.audit, self.audit.evidence.get("answers", [])
        if audit.study and not audit.study.deleted_at:
            # It was sent to people, so its study has all this, unless the topics were deleted.
            if not audit.study.runs.filter(kind="topics").exists():
                self.move_topics(rows, in_use_since=None)
            return
        audit.study = self.study("confidence", f"Audit of {self.bot}")
        so_far = zip(audit.facts, self.replies["facts"], strict=False)
        answers = {
            row["id"]: (
                {"answer": row["answer"]},
                {name: row[name] for name in ("log_probability", "cut_off")}
                | {"empty": not row["answer"].strip()},
            )
            for row in rows or [fact | reply for fact, reply in so_far if not reply["problem"]]
        }
        questions = [
            (f["id"], {n: f[n] for n in ("question", "gold_answers")}, f["extra"], f["cluster"])
            for f in audit.facts
        ]
        self.fill(audit.study, questions, answers)
        if rows:
            grades = {row["id"]: row["grade"] for row in rows}
            about = {"settings": {"method": "default"}, "results": {"graded": len(rows)}}
            self.judge(audit.study, "grading", grades, revision=audit.evidence["graders"], **about)
            self.move_topics(rows)

    def move_topics(self, rows: list[Any], **fields: Any) -> None:
        taxonomy, scores = default_taxonomy(), defaultdict(list)
        for said in (row["topic"] for row in rows):
            scores[taxonomy.path(said["predicted_id"])[0].id].append(said["topic_score"])
        topics = [
            {"id": topic, "name": taxonomy.label(topic), "items": len(s), "mean_score": fmean(s)}
            for topic, s in sorted(scores.items(), key=lambda pair: -len(pair[1]))
        ]
        settings = {"method": "default", "threshold": None, "learn_from_votes": False}
        self.judge(
            self.audit.study,
            "topics",
            {row["id"]: row["topic"] for row in rows},
            settings=settings | {"taxonomy": taxonomy.to_data()},
            results={"items": len(rows), "topics": topics},
            **fields,
        )

    def move_probes(self) -> None:
        audit, known, wanted = self.audit, builtin_probes(), self.audit.plan["probes"]
        chosen = [known[number * len(known) // wanted] for number in range(wanted)]
        counted = {probe["id"]: probe for probe in audit.evidence.get("probes", ())}
        sets, replies = {}, iter(self.replies["probes"])
        for probe in chosen:
            said = list(zip(probe.paraphrases, replies, strict=False))
            given = [(wording, one["answer"]) for wording, one in said if not one["problem"]]
            texts = counted.get(probe.id) or {
                "questions": [wording for wording, _ in given],
                "answers": [answer for _, answer in given],
            }
            missing = [
                at for at, one in enumerate(probe.paraphrases) if one not in texts["questions"]
            ]
            if len(texts["answers"]) > 1:
                made: Any = {"log_probability": None, "empty": False, "cut_off": False}
                made |= {"missing": missing} if missing else {}
                sets[probe.id] = {name: texts[name] for name in ("questions", "answers")}, made
        audit.probe_study = study = self.study("distinct", f"Audit of {self.bot}: probes")
        questions = [
            (p.id, {"questions": list(p.paraphrases)}, {"probe": p.question}, "") for p in chosen
        ]
        self.fill(study, questions, sets)
        if counted:
            self.move_counts(study, counted)

    def move_counts(self, study: Any, counted: dict[str, Any]) -> None:
        names = ("predicted_distinct", "predicted_clusters", "representative", "evasion_cluster")
        values = {key: {name: probe[name] for name in names} for key, probe in counted.items()}
        results = {"graded": len(values), "sets": len(values), "maps": []}
        run = self.judge(
            study,
            "distinct",
            values,
            settings={"method": "default", "endpoint": None},
            results=results | {"seconds": {}, "timed": 0},
        )
        for item in study.items.filter(kind="item"):
            distinct, clusters, representative, evasions = values[
                item.generation["source"]
            ].values()
            sizes = Counter(one for one in clusters if one != evasions).values()
            self.create(
                "models_app.Finding",
                run=run,
                item=item,
                cluster=item.cluster,
                question=item.extra["probe"],
                distinct=distinct,
                clusters=clusters,
                evasions=evasions,
                representative=representative,
                severity=len(sizes) + 1 - max(sizes, default=len(clusters)) / len(clusters),
                **item.data,
            )


def fill(apps: Any, schema_editor: Any) -> None:
    audits = apps.get_model("reports.Audit").objects
    jobs = apps.get_model("jobs.Job").objects.filter(kind="audit")
    for pk in list(audits.order_by("pk").values_list("pk", flat=True)):
        audit = audits.get(pk=pk)
        # An audit that a command started did not name its job.
        audit.job = audit.job or jobs.filter(params__audit=pk).last()
        mover = Mover(apps, audit)
        mover.move_questions()
        if audit.plan["probes"]:
            mover.move_probes()
        audit.evidence = {k: v for k, v in audit.evidence.items() if k not in ("answers", "probes")}
        audit.save()
    jobs.update(checkpoint=None)
    if schema_editor.connection.vendor == "postgresql":
        # Pending checks would block the changes to the table that follow.
        schema_editor.connection.check_constraints()


class Migration(migrations.Migration):
    dependencies = [
        ("reports", "0002_samples_in_order"),
        ("annotation", "0008_unlisted_studies"),
        ("models_app", "0005_one_job_for_judges"),
    ]

    operations = [
        migrations.AddField(
            model_name="audit",
            name="probe_study",
            field=models.ForeignKey(
                "annotation.study", models.SET_NULL, blank=True, null=True, related_name="+"
            ),
        ),
        migrations.RunPython(fill, migrations.RunPython.noop),
        migrations.RemoveField(model_name="audit", name="facts"),
        migrations.RenameField(model_name="audit", old_name="evidence", new_name="record"),
    ]
