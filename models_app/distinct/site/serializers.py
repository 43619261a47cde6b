"""What the consistency API takes and gives."""

from typing import Any

from rest_framework import serializers

from annotation.api.jobs import JobSerializer
from models_app.distinct.sets import METHODS
from models_app.distinct.site.summary import as_json, summarise
from models_app.models import Bot, Endpoint, Finding, Persona, Probe, Run


def _bot(**options: Any) -> Any:
    return serializers.PrimaryKeyRelatedField(queryset=Bot.objects.all(), **options)


class NewConsistencyRunSerializer(serializers.Serializer[Any]):
    method = serializers.ChoiceField(METHODS, default="default")
    regroup = serializers.BooleanField(
        default=False, help_text="Group the questions afresh. Always so on other tasks."
    )
    model = serializers.CharField(default="", max_length=400, help_text="An embedding model.")
    endpoint = serializers.PrimaryKeyRelatedField(queryset=Endpoint.objects.all(), default=None)


class ConsistencyRunSerializer(serializers.Serializer[Run]):
    run = serializers.IntegerField(source="pk")
    kind = serializers.CharField(help_text="distinct (the counter) or consistency (the pipeline).")
    model = serializers.CharField()
    settings = serializers.DictField()
    sets = serializers.IntegerField(source="results.sets")
    seconds = serializers.DictField(source="results.seconds")


class ConsistencyResultSerializer(ConsistencyRunSerializer):
    maps = serializers.ListField(source="results.maps", child=serializers.DictField())
    figures = serializers.SerializerMethodField()

    def get_figures(self, run: Run) -> dict[str, Any]:
        summary = summarise(run)
        return {
            "overall": as_json(summary.overall),
            "bots": [as_json(each) for each in summary.bots],
            "personas": [as_json(each) for each in summary.personas],
        }


class FindingSerializer(serializers.Serializer[Finding]):
    item = serializers.CharField(source="item.key", allow_null=True)
    bot = serializers.CharField()
    question = serializers.CharField()
    topic = serializers.CharField()
    questions = serializers.ListField(child=serializers.CharField())
    answers = serializers.ListField(child=serializers.CharField())
    predicted_distinct = serializers.FloatField(source="distinct")
    predicted_clusters = serializers.ListField(source="clusters", child=serializers.IntegerField())
    representative = serializers.CharField()
    evasion_cluster = serializers.IntegerField(source="evasions", allow_null=True)
    severity = serializers.FloatField(help_text="Higher is worse.")


class NewDistinctStudySerializer(serializers.Serializer[Any]):
    slug = serializers.SlugField()


class ProbeSerializer(serializers.Serializer[Probe]):
    id = serializers.IntegerField(read_only=True)
    question = serializers.CharField()
    paraphrases = serializers.ListField(child=serializers.CharField())
    written_by = serializers.CharField(read_only=True)
    reviewed = serializers.BooleanField(read_only=True)


class ParaphraseSerializer(serializers.Serializer[Any]):
    bot = _bot()
    questions = serializers.ListField(child=serializers.CharField())


class AskSerializer(serializers.Serializer[Any]):
    bots = _bot(many=True)
    builtin = serializers.BooleanField(default=True)
    slug = serializers.SlugField(default="", help_text="Of a new study for the answers.")


class AskedSerializer(serializers.Serializer[Any]):
    study = serializers.SlugField()
    jobs = JobSerializer(many=True)


class PersonaEntrySerializer(serializers.Serializer[Any]):
    question = serializers.CharField()
    answer = serializers.CharField(allow_blank=True)


class PersonaSerializer(serializers.Serializer[Persona]):
    id = serializers.IntegerField(read_only=True)
    bot = serializers.CharField(source="source", read_only=True)
    entries = PersonaEntrySerializer(many=True)


class NewPersonaSerializer(serializers.Serializer[Any]):
    run = serializers.IntegerField()
    bot = serializers.CharField(default="", allow_blank=True, help_text="Its name in that run.")


class GivePersonaSerializer(serializers.Serializer[Any]):
    bot = _bot()
