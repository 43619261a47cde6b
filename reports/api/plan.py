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
from annotation.models import Sample
from reports import stored
from reports.sampling import draw_sample, plan_study


def _number(least: float, most: float, meaning: str) -> serializers.FloatField:
    return serializers.FloatField(
        min_value=least, max_value=most, required=False, help_text=meaning
    )


class PlanQuerySerializer(serializers.Serializer[Any]):
    margin = _number(0.001, 0.5, "Half the width of the interval wanted; 0.03 by default.")
    hourly_pay = _number(0, 1e7, "By default, from the study's settings.")
    seconds_per_vote = _number(0.1, 86_400, "By default, measured on the votes so far.")
    fee = _number(0, 10, "The platform's, as a share of pay.")
    rate = _number(0, 1, "The rate expected.")
    explained = _number(0, 1, "The share of the variance that the model explains.")


class SampleSerializer(serializers.ModelSerializer[Sample]):
    questions = serializers.IntegerField(write_only=True, help_text="How many clusters to draw.")

    class Meta:
        model = Sample
        read_only_fields = ("id", "method", "seed", "size", "population", "details", "created_at")
        fields = ("questions", *read_only_fields)


@extend_schema(
    tags=["reports"],
    parameters=[PlanQuerySerializer],
    responses={200: OpenApiTypes.OBJECT, 202: JobSerializer},
)
class Plan(StudyAPIView):
    def get(self, request: Request, slug: str) -> Response:
        """The questions, items, votes, hours and cost that a precision needs."""
        asked = validated(PlanQuerySerializer(data=request.query_params))
        standing = stored.current(self.study, user=self.user)
        if standing.job:
            return accepted(standing.job)
        assert standing.report is not None
        given = {"margin": 0.03, **asked}
        return Response(plan_study(self.study, standing.report, **given))


@extend_schema(tags=["reports"])
class Samples(StudyAPIView, ListAPIView[Sample]):
    """The samples drawn, oldest first. The last one stands."""

    serializer_class = SampleSerializer

    def get_queryset(self) -> QuerySet[Sample]:
        return self.study.samples.all()

    @extend_schema(responses={201: SampleSerializer})
    def post(self, request: Request, slug: str) -> Response:
        """Draw a random sample. People are then asked about its items and no others."""
        sample = draw_sample(self.study, self.validated()["questions"], self.user)
        return Response(SampleSerializer(sample).data, 201)
