"""Feedback and erasure in the API."""

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.generics import ListAPIView
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.base import StudyAPIView
from annotation.crowd.care.actions import erase
from annotation.models import Feedback, Role


class FeedbackSerializer(serializers.ModelSerializer[Feedback]):
    class Meta:
        model = Feedback
        fields = ("annotator", "text", "created_at")


@extend_schema(tags=["crowd"])
class Messages(StudyAPIView, ListAPIView[Feedback]):
    """What annotators wrote to the researchers."""

    read_role = Role.OWNER
    serializer_class = FeedbackSerializer

    def get_queryset(self) -> QuerySet[Feedback]:
        return Feedback.objects.filter(annotator__study=self.study)


@extend_schema(tags=["annotators"], request=None, responses={204: None})
class Erase(StudyAPIView):
    def post(self, request: Request, slug: str, pk: int) -> Response:
        """Erase an annotator's votes, messages and name. This cannot be undone."""
        erase(get_object_or_404(self.study.annotators, pk=pk), self.user)
        return Response(status=204)
