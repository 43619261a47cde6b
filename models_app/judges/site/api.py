"""A study's judges in the API."""

from typing import Any

from django.db.models import QuerySet
from django.http import FileResponse
from django.shortcuts import get_object_or_404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.generics import ListAPIView
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.base import StudyAPIView, validated
from annotation.api.jobs import JobSerializer, accepted
from annotation.models import Role
from models_app.judges.site import actions
from models_app.judges.site.agreement import against_people, biases
from models_app.judges.site.aligning import before_and_after, differences_to_show
from models_app.judges.site.items import predictions_of
from models_app.judges.site.kinds import draft_for, kind_of
from models_app.judges.site.views import find_judge, saved_grader
from models_app.models import Bot, Prediction, Run

tagged = extend_schema(tags=["judges"])


class NewGradingSerializer(serializers.Serializer[Any]):
    method = serializers.CharField(
        default=None, max_length=30, help_text="`judge` if a bot is named, else `default`."
    )
    judge = serializers.PrimaryKeyRelatedField(
        queryset=Bot.objects.all(), default=None, help_text="A bot’s id, for the method `judge`."
    )
    instructions = serializers.CharField(default=None, allow_blank=True, help_text="For the bot.")
    examples = serializers.IntegerField(default=None, help_text="People’s decisions to show it.")
    of = serializers.IntegerField(default=None, help_text="The judge to align or to refit.")
    trial = serializers.BooleanField(
        default=False, help_text="Only the labelled items, and the judge in use stays so."
    )
    encoder = serializers.CharField(default=None, max_length=400)
    nli = serializers.CharField(
        default=None, max_length=200, help_text="In place of the built-in graders’ NLI model."
    )
    embedder = serializers.CharField(
        default=None, max_length=200, help_text="In place of their sentence encoder."
    )


class GradingSerializer(serializers.Serializer[Run]):
    run = serializers.IntegerField(source="pk")
    model = serializers.CharField()
    revision = serializers.CharField()
    settings = serializers.DictField()
    models = serializers.DictField(
        source="results.models", default=dict, help_text="The graders’ models, with revisions."
    )
    in_use = serializers.SerializerMethodField()
    graded = serializers.SerializerMethodField(help_text="Items with a verdict.")
    unreadable = serializers.IntegerField(
        source="results.unreadable", default=0, help_text="Items that could not be read."
    )
    against_people = serializers.SerializerMethodField()
    biases = serializers.SerializerMethodField(help_text="Of order and length, for pairs.")
    alignment = serializers.SerializerMethodField(help_text="Against the judge that it came from.")

    def get_biases(self, run: Run) -> dict[str, Any]:
        return biases(run)

    def get_alignment(self, run: Run) -> dict[str, Any] | None:
        return before_and_after(run)

    def get_in_use(self, run: Run) -> bool:
        return run == Run.objects.in_use(run.study)

    def get_graded(self, run: Run) -> int:
        return predictions_of(run).filter(answer__isnull=False).count()

    def get_against_people(self, run: Run) -> dict[str, Any]:
        return {**against_people(run)["questions"], "largest_misses": differences_to_show(run)[:10]}


class JudgeCostSerializer(serializers.Serializer[Any]):
    requests = serializers.IntegerField(default=0)
    input_tokens = serializers.IntegerField(default=0)
    output_tokens = serializers.IntegerField(default=0)


class PredictionSerializer(serializers.Serializer[Prediction]):
    item = serializers.CharField(source="item.key")
    answer = serializers.DictField(allow_null=True, help_text="As a vote gives it.")
    chances = serializers.DictField(help_text="By question, then by option.")
    reason = serializers.CharField()
    values = serializers.DictField(help_text="The columns that the judge adds to a file’s row.")


@tagged
class Gradings(StudyAPIView, ListAPIView[Run]):
    """Finished judges, each beside people’s labels."""

    write_role = Role.RESEARCHER
    serializer_class = GradingSerializer

    def get_queryset(self) -> QuerySet[Run]:
        return Run.objects.judges(self.study)

    @extend_schema(request=NewGradingSerializer, responses={202: JobSerializer})
    def post(self, request: Request, slug: str) -> Response:
        """Run a judge on the items that lack its verdict. It is then the one in use."""
        draft, trial = _asked(self, request)
        return accepted(actions.start_judge(draft, self.user, "trial" if trial else "asked"))


@extend_schema(tags=["judges"], request=NewGradingSerializer, responses=JudgeCostSerializer)
class JudgeCost(StudyAPIView):
    write_role = Role.RESEARCHER

    def post(self, request: Request, slug: str) -> Response:
        """What the same body would cost at a paid server. It starts nothing."""
        draft, trial = _asked(self, request)
        return Response(JudgeCostSerializer(kind_of(draft).cost(trial) or {}).data)


def _asked(view: StudyAPIView, request: Request) -> tuple[Run, bool]:
    sent = validated(NewGradingSerializer(data=request.data))
    trial, of = sent.pop("trial"), actions.judge_numbered(view.study, sent.pop("of"))
    return draft_for(view.study, view.user, of=of, **sent), trial


@tagged
class Grading(StudyAPIView):
    serializer_class = GradingSerializer

    def get(self, request: Request, slug: str, pk: int) -> Response:
        """One judge, beside people’s labels."""
        run = get_object_or_404(Run.objects.judges(self.study), pk=pk)
        return Response(self.get_serializer(run).data)

    def delete(self, request: Request, slug: str, pk: int) -> Response:
        """Delete a judge and its verdicts."""
        actions.delete_judge(find_judge(self.study, pk), self.user)
        return Response(status=204)


@extend_schema(tags=["judges"], request=None, responses={204: None})
class Use(StudyAPIView):
    def post(self, request: Request, slug: str, pk: int) -> Response:
        """Make this the judge that reports use."""
        actions.use_judge(find_judge(self.study, pk), self.user)
        return Response(status=204)


@extend_schema(tags=["judges"], responses={(200, "application/zip"): OpenApiTypes.BINARY})
class SavedGrader(StudyAPIView):
    def get(self, request: Request, slug: str, pk: int) -> FileResponse:
        """Refitted graders as a zip, for `sayso grade FILE --grader FOLDER`."""
        return saved_grader(self.study, pk)


@tagged
class Predictions(StudyAPIView, ListAPIView[Prediction]):
    """A judge’s verdict on each item."""

    serializer_class = PredictionSerializer

    def get_queryset(self) -> QuerySet[Prediction]:
        run = get_object_or_404(self.study.runs, pk=self.kwargs["pk"])
        return predictions_of(run).select_related("item")
