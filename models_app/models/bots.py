"""A study's bots, and the servers that some of them run on."""

from dataclasses import fields
from typing import Any

from django.db import models
from django.db.models import Q

from annotation.models import Study
from models_app.bots.protocol import BotSettings
from models_app.bots.served.endpoint import LIMIT_FIELDS, SERVER_OPTIONS, TIMEOUT
from models_app.models.runs import Run

SETTINGS = tuple(field.name for field in fields(BotSettings))


class Endpoint(models.Model):
    """An OpenAI-compatible server or, with a `call`, a team's own endpoint.

    It names the variable that holds its key, and never the key.
    """

    name = models.CharField(max_length=100, blank=True)
    base_url = models.CharField(
        "address", max_length=400, help_text="Such as https://api.openai.com/v1"
    )
    key_variable = models.CharField(
        "environment variable with its key",
        max_length=100,
        blank=True,
        help_text="A name that ends in _API_KEY, set where the worker runs. Empty for no key.",
    )
    limit_field = models.CharField(
        "name of the token limit",
        max_length=30,
        blank=True,
        choices=[("", "Automatic"), *((name, name) for name in LIMIT_FIELDS)],
    )
    concurrency = models.PositiveSmallIntegerField("requests at a time, a worker", default=8)
    timeout = models.FloatField("seconds that a reply may take", default=TIMEOUT)
    call = models.JSONField(null=True, blank=True)
    """What the file of an `api:` bot says beside its address and its key, such as the body."""
    offered = models.BooleanField(
        "offer it to the owners of every study",
        default=True,
        help_text="They can then spend its credit. Otherwise only site admins can choose it.",
    )

    class Meta:
        ordering = ("pk",)
        constraints = (
            models.UniqueConstraint(
                name="an_address_has_one_server",
                fields=["base_url"],
                condition=Q(call__isnull=True),
            ),
            models.UniqueConstraint(
                name="a_key_has_one_endpoint",
                fields=["key_variable"],
                condition=~Q(key_variable="") & Q(call__isnull=True),
                violation_error_message="That variable holds the key of another server.",
            ),
        )

    def __str__(self) -> str:
        return self.name or self.base_url

    def options(self) -> dict[str, Any]:
        """The keywords of `load_bot`."""
        return {name: getattr(self, name) for name in (*SERVER_OPTIONS, "call")}


class Bot(models.Model):
    """A model and how it is asked. It never changes, so its answers all mean the same."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="bots")
    name = models.CharField(max_length=300)
    """Its answers carry this as their `bot`."""
    model = models.CharField(max_length=500)
    """With its prefix. After `api:` it is only a label, since the endpoint says the rest."""
    endpoint = models.ForeignKey(
        Endpoint, models.PROTECT, null=True, blank=True, related_name="bots"
    )
    trained_by = models.ForeignKey(Run, models.CASCADE, null=True, blank=True, related_name="bots")
    """The run whose weights it answers with, on top of `model`."""
    style = models.CharField(max_length=10, default="factual")
    system = models.TextField(blank=True, max_length=20_000)
    temperature = models.FloatField(default=0)
    max_tokens = models.PositiveIntegerField(null=True, blank=True)
    seed = models.PositiveIntegerField(default=0)
    brief = models.BooleanField(default=False)
    template = models.TextField(blank=True, default="", max_length=20_000)
    examples = models.JSONField(blank=True, default=list)
    with_sources = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ("pk",)
        constraints = (
            models.UniqueConstraint(name="one_bot_for_a_name", fields=["study", "name"]),
        )

    def __str__(self) -> str:
        return self.name

    @property
    def served(self) -> bool:
        """Whether another machine does the heavy work of answering."""
        return self.endpoint_id is not None

    @property
    def is_function(self) -> bool:
        return self.model.startswith("py:")

    def settings(self, sample: int = 1) -> BotSettings:
        stored: dict[str, Any] = {name: getattr(self, name) for name in SETTINGS}
        stored["seed"] += sample - 1
        return BotSettings(**stored)
