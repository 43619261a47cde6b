"""A study's own probes, what the counter found, and personas."""

from django.db import models

from annotation.models import Item, Study
from models_app.distinct.sets import SEVERAL, Count
from models_app.models.bots import Bot
from models_app.models.runs import Run


class Probe(models.Model):
    """A user's question in several wordings. No bot is asked it until a person has reviewed it."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="probes", db_index=False)
    question = models.CharField(max_length=500)
    paraphrases = models.JSONField()
    written_by = models.CharField(max_length=300, blank=True)
    """The bot that drafted the paraphrases."""
    reviewed = models.BooleanField(default=False)

    class Meta:
        ordering = ("pk",)
        constraints = (models.UniqueConstraint(name="one_probe", fields=["study", "question"]),)

    def __str__(self) -> str:
        return self.question


class FindingQuerySet(models.QuerySet["Finding"]):
    def standing(self) -> "FindingQuerySet":
        """Without items set aside, and the lone answers that release 0.1 took for consistent."""
        return self.exclude(item__kind=Item.Kind.SET_ASIDE).filter(clusters__1__isnull=False)

    def inconsistent(self) -> "FindingQuerySet":
        return self.standing().filter(distinct__gte=SEVERAL)


class Finding(models.Model):
    """One bot's answers to one question, grouped by a run of the counter or of the pipeline."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="findings", db_index=False)
    item = models.ForeignKey(Item, models.CASCADE, null=True, blank=True, related_name="findings")
    """The set that was counted. The pipeline makes its own sets, which are no items."""
    cluster = models.CharField(max_length=500)
    """Shared by all bots' answers to the question."""
    bot = models.CharField(max_length=300, blank=True)
    question = models.TextField(blank=True)
    topic = models.CharField(max_length=200, blank=True)
    questions = models.JSONField()
    answers = models.JSONField()
    distinct = models.FloatField()
    clusters = models.JSONField()
    representative = models.TextField(blank=True)
    evasions = models.PositiveIntegerField(null=True, blank=True)
    severity = models.FloatField()

    objects = FindingQuerySet.as_manager()

    class Meta:
        ordering = ("-severity", "pk")
        constraints = (models.UniqueConstraint(name="one_finding", fields=["run", "item"]),)

    def __str__(self) -> str:
        return self.question

    @property
    def count(self) -> Count:
        return Count(self.distinct, self.clusters, self.representative, self.evasions)


class Persona(models.Model):
    study = models.ForeignKey(Study, models.CASCADE, related_name="personas")
    source = models.CharField(max_length=300, blank=True)
    """The bot whose answers it was drafted from."""
    entries = models.JSONField()
    """A list of `question` and `answer`."""
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ("pk",)

    def __str__(self) -> str:
        return f"Persona of {self.source or 'the bot'}"


class PersonaTrial(models.Model):
    """A bot, and its twin whose system prompt holds the persona as it then was."""

    persona = models.ForeignKey(Persona, models.SET_NULL, null=True, related_name="trials")
    before = models.ForeignKey(Bot, models.CASCADE, related_name="+")
    after = models.OneToOneField(Bot, models.CASCADE, related_name="+")

    def __str__(self) -> str:
        return str(self.after)
