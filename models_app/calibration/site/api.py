"""Calibration and control in the API."""

from typing import Any

from django.db.models import QuerySet
from django.http import FileResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.generics import ListAPIView, RetrieveAPIView
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.base import StudyAPIView, validated
from annotation.api.jobs import JobSerializer, accepted
from annotation.models import Role
from models_app.bots.site.api import BotSerializer
from models_app.calibration.settings import DEFAULT_RUN, GRADERS
from models_app.calibration.site import actions, work
from models_app.calibration.site.stored import KINDS, training_runs
from models_app.calibration.site.views import saved_run
from models_app.models import Bot, Run


class NewTrainingSerializer(serializers.Serializer[Any]):
    kind = serializers.ChoiceField(list(KINDS))
    bot = serializers.PrimaryKeyRelatedField(queryset=Bot.objects.all(), help_text="A bot’s id.")
    grader = serializers.ChoiceField(GRADERS, default=DEFAULT_RUN.grader)
    seed = serializers.IntegerField(default=DEFAULT_RUN.seed)
    target_accuracy = serializers.FloatField(default=DEFAULT_RUN.target_accuracy)
    min_confident = serializers.FloatField(default=DEFAULT_RUN.min_confident)
    steps = serializers.IntegerField(default=DEFAULT_RUN.steps)


class TrainingSerializer(serializers.ModelSerializer[Run]):
    results = serializers.SerializerMethodField()

    class Meta:
        model = Run
        fields = ("id", "kind", "model", "revision", "settings", "results", "finished_at")

    def get_results(self, run: Run) -> dict[str, Any]:
        """As `sayso calibrate` or `sayso control` prints them, and the points of the curves."""
        return {name: part for name, part in run.results.items() if name != "file"}


class TrainedQuestionSerializer(serializers.Serializer[Any]):
    question = serializers.CharField(max_length=actions.MAX_QUESTION)


class BlindStudySerializer(serializers.Serializer[Any]):
    slug = serializers.SlugField(max_length=50)
    questions = serializers.IntegerField(min_value=1, default=actions.BLIND_QUESTIONS)


@extend_schema(tags=["calibration"])
class RunView(StudyAPIView):
    write_role = Role.RESEARCHER
    serializer_class: Any = TrainingSerializer

    def get_queryset(self) -> QuerySet[Run]:
        return training_runs(self.study)


class Trainings(RunView, ListAPIView[Run]):
    """Finished calibration and control runs."""

    @extend_schema(request=NewTrainingSerializer, responses={202: JobSerializer})
    def post(self, request: Request, slug: str) -> Response:
        """Calibrate or control a bot on the study’s questions. The job’s result names the run."""
        sent = validated(NewTrainingSerializer(data=request.data))
        return accepted(actions.start_training(self.study, self.user, **sent))


class OneTraining(RunView, RetrieveAPIView[Run]):
    """A run’s settings and figures."""

    write_role = Role.OWNER

    def delete(self, request: Request, slug: str, pk: int) -> Response:
        """Delete a run and its weights, unless its bot has answers in the study."""
        actions.delete_run(self.get_object(), self.user)
        return Response(status=204)


@extend_schema(responses={(200, "application/zip"): OpenApiTypes.BINARY})
class SavedRun(RunView):
    def get(self, request: Request, slug: str, pk: int) -> FileResponse:
        """The run’s folder as a zip: weights, figures and test answers."""
        return saved_run(self.study, pk)


@extend_schema(responses={202: JobSerializer})
class Ask(RunView):
    serializer_class = TrainedQuestionSerializer

    def post(self, request: Request, slug: str, pk: int) -> Response:
        """Ask the trained bot. The job’s result has `answer` and `p_correct`."""
        return accepted(actions.ask(self.get_object(), self.user, **self.validated()))


@extend_schema(request=None, responses={201: BotSerializer})
class TrainedBot(RunView):
    def post(self, request: Request, slug: str, pk: int) -> Response:
        """Add a control run’s bot to the study again, after it was removed."""
        return Response(BotSerializer(work.add_trained_bot(self.get_object(), self.user)).data, 201)


@extend_schema(responses={201: BlindStudySerializer})
class BlindStudy(RunView):
    serializer_class = BlindStudySerializer

    def post(self, request: Request, slug: str, pk: int) -> Response:
        """Make a study of the original’s and the controlled bot’s answers to test questions."""
        study = actions.send_to_blind_study(self.get_object(), self.user, **self.validated())
        return Response({"slug": study.slug, "questions": study.items.count() // 2}, 201)
