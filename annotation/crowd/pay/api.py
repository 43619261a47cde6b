"""Pace and pay in the API."""

from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.base import StudyAPIView
from annotation.crowd.pay.ledger import payment_rows
from annotation.crowd.pay.pace import Pace, pace_of
from annotation.models import Role


class PaceSerializer(serializers.Serializer[Pace]):
    votes_left = serializers.IntegerField(source="progress.votes_left")
    votes_per_minute = serializers.FloatField()
    seconds_left = serializers.IntegerField(allow_null=True)
    working = serializers.SerializerMethodField()
    spend = serializers.DecimalField(None, 2)
    paid = serializers.DecimalField(None, 2)
    cost_to_finish = serializers.DecimalField(None, 2)
    hourly = serializers.DecimalField(None, 2, allow_null=True)
    underpaid = serializers.BooleanField()

    def get_working(self, pace: Pace) -> list[str]:
        return [str(account.annotator) for account in pace.working]


@extend_schema(tags=["crowd"])
class Live(StudyAPIView):
    read_role = Role.OWNER
    serializer_class = PaceSerializer

    def get(self, request: Request, slug: str) -> Response:
        """Time left, who is working, spend, and real hourly pay."""
        return Response(PaceSerializer(pace_of(self.study)).data)


@extend_schema(tags=["crowd"], responses=OpenApiTypes.OBJECT)
class Payments(StudyAPIView):
    read_role = Role.OWNER

    def get(self, request: Request, slug: str) -> Response:
        """The rows of the payment sheet, under `results`."""
        return Response({"results": payment_rows(self.study)})
