"""The counter and the pipeline in the API."""

from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.generics import ListAPIView, RetrieveAPIView
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.base import StudyAPIView, validated
from annotation.api.jobs import JobSerializer, accepted
from annotation.models import Role
from models_app.distinct.sets import METHODS
from models_app.distinct.site import actions
from models_app.distinct.site.display import maps_of
from models_app.distinct.site.summary import as_json, summarise
from models_app.distinct.site.views import finished_runs
from models_app.models import Endpoint, Finding, Run

tagged = extend_schema(tags=["consistency"])


class NewConsistencyRunSerializer(serializers.Serializer[Any]):
    method = serializers.ChoiceField(METHODS, default="default")
    regroup = serializers.BooleanField(
        default=False, help_text="Group the questions afresh. Always so on other tasks."
    )
    model = serializers.CharField(default="", max_length=400, help_text="An embedding model.")
    nli = serializers.CharField(default="", max_length=400, help_text="An NLI model.")
    endpoint = serializers.PrimaryKeyRelatedField(queryset=Endpoint.objects.all(), default=None)


class ConsistencyRunSerializer(serializers.Serializer[Run]):
    run = serializers.IntegerField(source="pk")
    kind = serializers.CharField(help_text="distinct (the counter) or consistency (the pipeline).")
    model = serializers.CharField()
    settings = serializers.DictField()
    sets = serializers.IntegerField(source="findings.standing.count")
    unread = serializers.IntegerField(
        source="results.unread", default=0, help_text="Answers that the counter could not read."
    )
    seconds = serializers.DictField(source="results.seconds")


class ConsistencyResultSerializer(ConsistencyRunSerializer):
    maps = serializers.SerializerMethodField()
    figures = serializers.SerializerMethodField()

    def get_maps(self, run: Run) -> list[dict[str, Any]]:
        return maps_of(run)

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
    predicted_clusters = serializers.ListField(
        source="clusters", child=serializers.IntegerField(allow_null=True)
    )
    representative = serializers.CharField()
    evasion_cluster = serializers.IntegerField(source="evasions", allow_null=True)
    severity = serializers.FloatField(help_text="Higher is worse.")


class NewDistinctStudySerializer(serializers.Serializer[Any]):
    slug = serializers.SlugField()


@tagged
class RunView(StudyAPIView):
    def get_queryset(self) -> QuerySet[Run]:
        return finished_runs(self.study)


class Runs(RunView, ListAPIView[Run]):
    """Finished runs of the counter and of the pipeline."""

    write_role = Role.RESEARCHER
    serializer_class = ConsistencyRunSerializer

    @extend_schema(request=NewConsistencyRunSerializer, responses={202: JobSerializer})
    def post(self, request: Request, slug: str) -> Response:
        """Count each set's distinct answers, or find the sets in the study's turns first."""
        options = validated(NewConsistencyRunSerializer(data=request.data))
        return accepted(actions.start_run(self.study, self.user, **options))


class OneRun(RunView, RetrieveAPIView[Run]):
    """Counts and MSE for each bot, personas' effect, the map's points and latency."""

    serializer_class = ConsistencyResultSerializer


@tagged
class Findings(StudyAPIView, ListAPIView[Finding]):
    """Each set of answers with its groups."""

    serializer_class = FindingSerializer

    def get_queryset(self) -> QuerySet[Finding]:
        run = get_object_or_404(finished_runs(self.study), pk=self.kwargs["pk"])
        return run.findings.standing().select_related("item")


class SendToPeople(RunView):
    serializer_class = NewDistinctStudySerializer

    @extend_schema(responses={201: NewDistinctStudySerializer})
    def post(self, request: Request, slug: str, pk: int) -> Response:
        """Make a draft study of the sets that the pipeline found."""
        study = actions.study_from_findings(self.get_object(), self.validated()["slug"], self.user)
        return Response({"slug": study.slug}, 201)
