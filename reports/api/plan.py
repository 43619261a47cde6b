"""The planner and the random sample."""

from typing import Any

from django.db.models import QuerySet
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.generics import ListAPIView
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.base import StudyAPIView, validated
from annotation.api.jobs import JobSerializer, accepted
from annotation.models import Goal, Sample
from reports import stored
from reports.sampling import draw_sample, goals, plan_study
from reports.sampling.plans import LIMITS


class PlanQuerySerializer(serializers.Serializer[Any]):
    def get_fields(self) -> dict[str, Any]:
        return {
            name: serializers.FloatField(
                min_value=least, max_value=most, required=False, help_text=meaning
            )
            for name, (least, most, meaning) in LIMITS.items()
        }


class SampleSerializer(serializers.ModelSerializer[Sample]):
    questions = serializers.IntegerField(
        write_only=True,
        required=False,
        help_text="How many clusters in all. Without it, only new items are drawn from.",
    )
    evenly = serializers.BooleanField(
        write_only=True, default=False, help_text="Equal chances, whatever the judge says."
    )
    batches = serializers.ListField(
        child=serializers.IntegerField(),
        write_only=True,
        default=list,
        help_text="Enlarge it only in these batches, as a comparison names them.",
    )

    class Meta:
        model = Sample
        read_only_fields = ("id", "method", "seed", "size", "population", "details", "created_at")
        fields = ("questions", "evenly", "batches", *read_only_fields)


class GoalSerializer(serializers.Serializer[Any]):
    budget = serializers.IntegerField(help_text="The most items that people are to judge.")
    margin = serializers.FloatField(
        required=False,
        allow_null=True,
        help_text="Half the width wanted. With `against`, a difference too small to matter.",
    )
    figure = serializers.CharField(required=False, allow_blank=True)
    bot = serializers.CharField(required=False, allow_blank=True)
    against = serializers.CharField(required=False, allow_blank=True)
    state = serializers.ChoiceField(Goal.State.choices, read_only=True, allow_null=True)
    finding = serializers.CharField(read_only=True)
    items = serializers.IntegerField(read_only=True, help_text="In the sample.")
    unjudged = serializers.IntegerField(read_only=True)


@extend_schema(
    tags=["reports"],
    parameters=[PlanQuerySerializer],
    responses={200: OpenApiTypes.OBJECT, 202: JobSerializer},
)
class Plan(StudyAPIView):
    def get(self, request: Request, slug: str) -> Response:
        """The questions, items, votes, hours and cost that a precision or a difference needs."""
        asked = validated(PlanQuerySerializer(data=request.query_params))
        standing = stored.current(self.study, user=self.user)
        if standing.job:
            return accepted(standing.job)
        assert standing.report is not None
        return Response(plan_study(self.study, standing.report, **asked))


@extend_schema(tags=["reports"])
class Samples(StudyAPIView, ListAPIView[Sample]):
    """The samples drawn, oldest first. The last one stands."""

    serializer_class = SampleSerializer

    def get_queryset(self) -> QuerySet[Sample]:
        return self.study.samples.all()

    @extend_schema(responses={201: SampleSerializer})
    def post(self, request: Request, slug: str) -> Response:
        """Draw a random sample. People are then asked about its items and no others."""
        sample = draw_sample(self.study, user=self.user, **self.validated())
        return Response(SampleSerializer(sample).data, 201)


@extend_schema(tags=["reports"])
class SampleGoal(StudyAPIView):
    serializer_class = GoalSerializer

    def get(self, request: Request, slug: str) -> Response:
        """What the sample grows towards by itself, and how that stands."""
        return Response(goals.standing(self.study))

    def post(self, request: Request, slug: str) -> Response:
        """Go on until ± `margin`, or until `bot` is decided `against` another, within a budget."""
        goals.go_on(self.study, user=self.user, **self.validated())
        return Response(goals.standing(self.study))

    @extend_schema(responses={200: GoalSerializer})
    def delete(self, request: Request, slug: str) -> Response:
        """Stop going on. Items of the last round that nobody was given are taken back."""
        goals.stop(self.study, self.user)
        return Response(goals.standing(self.study))
