"""Grading in the API."""

from typing import Any

from django.db.models import QuerySet
from django.http import FileResponse
from django.shortcuts import get_object_or_404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.mixins import ListModelMixin
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.base import StudyAPIView, validated
from annotation.api.jobs import JobSerializer, accepted
from annotation.models import Role
from models_app.judges.site.actions import start_grading
from models_app.judges.site.comparison import against_people
from models_app.judges.site.methods import METHODS
from models_app.judges.site.views import saved_grader
from models_app.models import Bot, Prediction, Run


class NewGradingSerializer(serializers.Serializer[Any]):
    method = serializers.ChoiceField(list(METHODS), default="default")
    judge = serializers.PrimaryKeyRelatedField(
        queryset=Bot.objects.all(), default=None, help_text="A bot’s id, for the method `judge`."
    )
    encoder = serializers.CharField(default=None, max_length=400)


class GradingSerializer(serializers.Serializer[Run]):
    run = serializers.IntegerField(source="pk")
    model = serializers.CharField()
    revision = serializers.CharField()
    settings = serializers.DictField()
    graded = serializers.IntegerField(source="results.graded")
    unreadable = serializers.IntegerField(
        source="results.unreadable", default=0, help_text="A judge’s replies with no verdict."
    )
    against_people = serializers.SerializerMethodField()

    def get_against_people(self, run: Run) -> dict[str, Any]:
        return against_people(run)


class PredictionSerializer(serializers.Serializer[Prediction]):
    item = serializers.CharField(source="item.key")
    values = serializers.DictField()


@extend_schema(tags=["graders"])
class Gradings(ListModelMixin, StudyAPIView):
    write_role = Role.RESEARCHER
    serializer_class = GradingSerializer
    queryset = Run.objects.none()

    def get_queryset(self) -> QuerySet[Run]:
        return Run.objects.finished(self.study, "grading")

    def get(self, request: Request, slug: str) -> Response:
        """Finished gradings, each beside people’s labels. Reports use the last."""
        return self.list(request)

    @extend_schema(request=NewGradingSerializer, responses={202: JobSerializer})
    def post(self, request: Request, slug: str) -> Response:
        """Grade every answer in a confidence study."""
        sent = validated(NewGradingSerializer(data=request.data))
        return accepted(start_grading(self.study, self.user, **sent))


@extend_schema(tags=["graders"], responses={(200, "application/zip"): OpenApiTypes.BINARY})
class SavedGrader(StudyAPIView):
    def get(self, request: Request, slug: str, pk: int) -> FileResponse:
        """Refitted graders as a zip, for `sayso grade FILE --grader FOLDER`."""
        return saved_grader(self.study, pk)


@extend_schema(tags=["graders"])
class Predictions(ListModelMixin, StudyAPIView):
    serializer_class = PredictionSerializer
    queryset = Prediction.objects.none()

    def get_queryset(self) -> QuerySet[Prediction]:
        run = get_object_or_404(self.study.runs, pk=self.kwargs["pk"])
        return run.predictions.select_related("item")

    def get(self, request: Request, slug: str, pk: int) -> Response:
        """What a run, of a grader or any other model, said of each item."""
        return self.list(request)
