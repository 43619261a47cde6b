"""Feedback in the API."""

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.generics import ListAPIView

from annotation.api.base import StudyAPIView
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
