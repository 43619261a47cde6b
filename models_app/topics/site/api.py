"""A study's topics in the REST API."""

from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.generics import ListAPIView
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.base import StudyAPIView, validated
from annotation.api.jobs import JobSerializer, accepted
from annotation.models import Role
from annotation.taxonomy import from_data
from models_app.judges.site.actions import delete_judge, start_judge
from models_app.models import Run
from models_app.topics.method import DEFAULT_MODELS
from models_app.topics.site import runs
from models_app.topics.site.actions import MOST_ITEMS, compare_labels
from models_app.topics.site.judge import TopicModel
from models_app.topics.site.references import references_of
from models_app.topics.site.scores import scores_of


class TopicRequestSerializer(serializers.Serializer[Any]):
    method = serializers.ChoiceField(list(DEFAULT_MODELS), default="default")
    model = serializers.CharField(default="", allow_blank=True, max_length=300)
    threshold = serializers.FloatField(default=None, allow_null=True)
    learn_from_votes = serializers.BooleanField(default=True)
    taxonomy = serializers.JSONField(
        default=None, allow_null=True, help_text="Not for a topic study, which has its own."
    )


class TopicRunSerializer(serializers.ModelSerializer[Run]):
    results = serializers.SerializerMethodField()

    class Meta:
        model = Run
        fields = ("id", "model", "settings", "results", "finished_at")

    def get_results(self, run: Run) -> dict[str, Any]:
        return runs.results_of(run)


class TopicScoresSerializer(TopicRunSerializer):
    references = serializers.ListField(child=serializers.CharField(), read_only=True)
    scores = serializers.DictField(allow_null=True, read_only=True)

    class Meta:
        model = Run
        fields = (*TopicRunSerializer.Meta.fields, "references", "scores")


class TopicComparisonSerializer(serializers.Serializer[Any]):
    rival = serializers.CharField(write_only=True, help_text="One of the run's `references`.")
    size = serializers.IntegerField(write_only=True, default=200, min_value=1, max_value=MOST_ITEMS)
    only_differing = serializers.BooleanField(write_only=True, default=False)
    slug = serializers.SlugField(max_length=50)


@extend_schema(tags=["topics"])
class RunView(StudyAPIView):
    def get_queryset(self) -> QuerySet[Run]:
        return Run.objects.finished(self.study, runs.KIND)


class Runs(RunView, ListAPIView[Run]):
    """Finished runs, each with its topic counts and suggested topics."""

    write_role = Role.RESEARCHER
    serializer_class = TopicRunSerializer

    @extend_schema(request=TopicRequestSerializer, responses={202: JobSerializer})
    def post(self, request: Request, slug: str) -> Response:
        """Classify the study's items. The job's result names the run."""
        asked = validated(TopicRequestSerializer(data=request.data))
        asked["taxonomy"] = None if asked["taxonomy"] is None else from_data(asked["taxonomy"])
        return accepted(start_judge(TopicModel.draft(self.study, self.user, **asked), self.user))


class OneRun(RunView):
    serializer_class = TopicScoresSerializer

    @extend_schema(parameters=[OpenApiParameter("against", description="One of `references`.")])
    def get(self, request: Request, slug: str, pk: int) -> Response:
        """A run, scored against people's labels, an imported column or another run."""
        found = references_of(self.get_object(), request.query_params.get("against", ""))
        more = {"references": [one.key for one in found.others], "scores": scores_of(found)}
        return Response({**TopicRunSerializer(found.run).data, **more})

    def delete(self, request: Request, slug: str, pk: int) -> Response:
        """Delete a run and its predictions."""
        delete_judge(self.get_object(), self.user)
        return Response(status=204)


@extend_schema(responses={201: TopicComparisonSerializer})
class Comparison(RunView):
    write_role = Role.RESEARCHER
    serializer_class = TopicComparisonSerializer

    def post(self, request: Request, slug: str, pk: int) -> Response:
        """Make a `compare` study in which people judge this run's topics beside another's."""
        made = compare_labels(self.get_object(), user=self.user, **self.validated())
        return Response({"slug": made.slug}, 201)
