"""The counter as a study's judge, and the pipeline that first finds the sets in its turns."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any

from django.contrib.auth.models import User
from django.db.models import QuerySet

from analysis.errors import InputError, advice
from analysis.progress import Progress
from annotation.files.rows import as_text
from annotation.files.writing import batched
from annotation.models import Item, Study
from models_app.bots.loading import typed_name
from models_app.bots.served import endpoint as served
from models_app.bots.site.actions import check_payer, check_place
from models_app.distinct.count import ENCODERS
from models_app.distinct.encoders import named_encoder
from models_app.distinct.findings import Exchange, severity
from models_app.distinct.projection import project
from models_app.distinct.sets import AnswerSet, Count, check_method
from models_app.distinct.verdicts import CountJudge
from models_app.distinct.weights import heads_for, weights_revision
from models_app.embeddings import Encoder, load_encoder
from models_app.judges.protocol import Judge
from models_app.judges.site.items import answered, predictions_of
from models_app.judges.site.kinds import Kind
from models_app.models import Endpoint, Finding, Run
from models_app.nli import DEFAULT_NLI

MAPPED_BOTS, MAPPED_QUESTIONS = 8, 5
ENCODER_OF_0_1 = "sentence-transformers/all-MiniLM-L6-v2"


class Counter(Kind):
    run_kind, task, page, queue = "distinct", "distinct", "consistency-run", "models"
    stage, sizes = "Counting distinct answers", (256, 64)
    methods = {
        "default": ("The counter", "Compares what the answers assert."),
        "paper": ("The counter as published", "Uses k-means and silhouettes."),
    }

    @classmethod
    def draft(cls, study: Study, user: User | None, method: str = "default", **options: Any) -> Run:
        """`model` is an embedding model, which runs on the `endpoint` if there is one."""
        check_method(method)
        model, endpoint = options.get("model", "").strip(), options.get("endpoint")
        if endpoint and not model:
            raise InputError("Name the server’s embedding model.")
        check_payer(study, endpoint, user)
        if model:
            check_place(model := typed_name(model, served=bool(endpoint)), endpoint, user)
        model = model.removeprefix("hf:") or ENCODERS[method]
        settings = {"method": method, "endpoint": endpoint and endpoint.pk}
        if method == "default":
            if nli := (options.get("nli") or "").strip():
                check_place(nli := typed_name(nli, served=False), None, user)
            settings["nli"] = nli.removeprefix("hf:") or DEFAULT_NLI
        return cls.new_run(study, model, **settings)

    @staticmethod
    def options_of(run: Run) -> dict[str, Any]:
        """Those that `draft` was given, with the endpoint's id."""
        method, endpoint = run.settings["method"], run.settings["endpoint"]
        # Release 0.1 stored its English defaults, which nobody asked for.
        old = method == "default" and ("reader" in run.settings or "nli" not in run.settings)
        model = "" if run.model == (ENCODER_OF_0_1 if old else ENCODERS[method]) else run.model
        nli = "" if old or run.settings.get("nli") == DEFAULT_NLI else run.settings.get("nli", "")
        return {"method": method, "model": model, "nli": nli, "endpoint": endpoint}

    @property
    def nli(self) -> str:
        return self.options_of(self.run)["nli"] or DEFAULT_NLI

    @property
    def title(self) -> str:
        return f"{self.methods[self.run.settings['method']][0]}, with {self.run.model}"

    @cached_property
    def encoder(self) -> Encoder:
        pk = self.run.settings["endpoint"]
        server = served.Endpoint(**Endpoint.objects.get(pk=pk).options()) if pk else None
        return named_encoder(self.run.model, server) or load_encoder()

    def check(self, progress: Progress) -> None:
        try:
            _ = self.encoder
            if self.run.settings["method"] == "default":
                heads_for(self.nli, progress)
                self.run.revision = weights_revision()
        except ModuleNotFoundError as error:
            if not (advice(error) and self.task):
                raise
            # Each set gets the reason. Once the models are there, another run takes its place.
            self.run.revision, self.run.settings["no_models"] = "", True

    def load(self, learnt: Any, part: list[int], progress: Progress) -> Judge:
        encoder = None if self.run.settings.get("no_models") else self.encoder
        return CountJudge(self.run.settings["method"], encoder, self.nli)

    def conclude(self, learnt: Any, seconds: float, judged: int, progress: Progress) -> str:
        run, stages = self.run, {self.stage: round(seconds, 3)}
        if judged or "timed" not in run.results:
            run.results |= {"seconds": stages, "timed": judged}
        for batch in batched(self.find(progress), 200):
            Finding.objects.bulk_create(batch, ignore_conflicts=True)
        if self.task:
            stored = predictions_of(run).values_list("values__predicted_clusters", flat=True)
            run.results["unread"] = sum(clusters.count(None) for clusters in stored.iterator())
        progress(0, 0, "Drawing the map")
        found, maps = run.findings.standing(), []
        for bot in found.order_by("bot").values_list("bot", flat=True).distinct()[:MAPPED_BOTS]:
            worst = found.filter(bot=bot)[:MAPPED_QUESTIONS]
            sets = {each.question: AnswerSet(each.questions, each.answers) for each in worst}
            maps.append({"bot": bot, "groups": project(sets, self.encoder)})
        run.results |= {"sets": found.count(), "maps": maps}
        unread = f" Answers not read: {run.results['unread']:,}." * bool(run.results["unread"])
        several = found.inconsistent().count()
        return f"Sets of answers: {found.count():,}. Inconsistent: {several:,}.{unread}"

    def find(self, progress: Progress) -> Iterator[Finding]:
        """One for each verdict that has none yet."""
        new = predictions_of(self.run).filter(answer__isnull=False)
        new = new.exclude(item__findings__run=self.run).select_related("item")
        for each in new.iterator(200):
            item, answers = each.item, AnswerSet.of(each.item.data)
            question = item.extra.get("probe") or answers.asked[0]
            about = {"item": item, "cluster": item.cluster, "bot": item.bot, "question": question}
            yield self._finding(answers, Count.from_json(each.values), **about)

    def _finding(self, answers: AnswerSet, count: Count, **about: Any) -> Finding:
        texts = {"questions": answers.asked, "answers": list(answers.answers)}
        counted = {name: value for name, value in vars(count).items() if name != "reason"}
        return Finding(run=self.run, severity=severity(count), **texts, **counted, **about)


class Pipeline(Counter):
    """Needs all the turns at once. Its sets are no items, so it answers no task."""

    run_kind, task, stage = "consistency", "", "Finding inconsistent answers"

    def parts(self, waiting: QuerySet[Item]) -> Iterable[list[int]]:
        return ()

    def find(self, progress: Progress) -> Iterator[Finding]:
        from models_app.distinct.pipeline import find_inconsistencies  # scikit-learn is slow.

        run, turns = self.run, list(self._exchanges())
        found = find_inconsistencies(
            turns, run.settings["method"], self.encoder, progress, self.nli
        )
        run.results |= {"turns": len(turns), "questions": len(found.groups)}
        run.results |= {"dropped": found.dropped, "seconds": found.seconds}
        run.results |= {"timed": len(found.findings)}
        run.results |= {"unread": sum(each.count.unread for each in found.findings)}
        run.findings.all().delete()
        for each in (each for each in found.findings if each.count.is_known):
            about = {"bot": each.bot, "question": each.group.question, "topic": each.group.topic}
            cluster = str(each.group.exchanges[0])
            yield self._finding(each.answers, each.count, cluster=cluster, **about)

    def _exchanges(self) -> Iterator[Exchange]:
        study = self.run.study
        for data, extra, bot in answered(study).values_list("data", "extra", "bot").iterator(2000):
            speaker = bot or as_text(extra.get("speaker"))[:300]
            for each in study.task_type.as_messages(data):
                yield Exchange(each.question, each.reply, each.bot or speaker)
