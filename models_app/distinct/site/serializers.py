"""What the consistency API takes and gives."""

from typing import Any

from rest_framework import serializers

from models_app.distinct.sets import METHODS
from models_app.distinct.site.summary import as_json, summarise
from models_app.models import Endpoint, Finding, Run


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
