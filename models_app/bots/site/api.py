"""Bots, their answers, runs and servers in the API."""

from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import generics, serializers
from rest_framework.exceptions import PermissionDenied
from rest_framework.generics import ListAPIView, RetrieveAPIView
from rest_framework.permissions import SAFE_METHODS
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.access import may_create_studies, signed_in
from annotation.api.base import StudyAPIView, validated
from annotation.api.jobs import JobSerializer, accepted
from models_app.bots.site import actions
from models_app.bots.site.endpoints import endpoints_for, remove_endpoint, save_endpoint
from models_app.bots.site.trials.work import QUESTION, start_trial
from models_app.models import Bot, Endpoint, Run


class BotSerializer(serializers.ModelSerializer[Bot]):
    name = serializers.CharField(required=False, help_text="By default, `model`.")
    model = serializers.CharField(
        help_text="hf:NAME, or openai:MODEL or api:NAME with an `endpoint`."
    )
    brief = serializers.BooleanField(
        required=False,
        allow_null=True,
        help_text="Sayso asks for a short answer. By default, if `style` is factual.",
    )
    examples = serializers.JSONField(required=False, help_text="Pairs of question and answer.")

    class Meta:
        model = Bot
        fields = (
            *("id", "name", "model", "endpoint", "trained_by"),
            *("style", "system", "temperature", "max_tokens", "seed", "created_at"),
            *("brief", "template", "examples", "with_sources"),
        )
        read_only_fields = ("trained_by",)


class GenerationSerializer(serializers.Serializer[Any]):
    samples = serializers.IntegerField(default=1, help_text="Answers to each question.")
    limit = serializers.IntegerField(
        default=None, allow_null=True, help_text="Ask only the first so many questions."
    )


class TrialSerializer(serializers.Serializer[Any]):
    question = serializers.CharField(default=QUESTION, max_length=10_000)
    model = serializers.CharField(default="", max_length=400, help_text="On an OpenAI-like server.")


class RunSerializer(serializers.ModelSerializer[Run]):
    class Meta:
        model = Run
        fields = (
            *("id", "kind", "model", "revision", "settings", "results"),
            *("job", "created_at", "finished_at"),
        )


class EndpointSerializer(serializers.ModelSerializer[Endpoint]):
    base_url = serializers.CharField(max_length=400)
    key_variable = serializers.CharField(required=False, allow_blank=True)
    call = serializers.JSONField(
        required=False,
        allow_null=True,
        help_text="For a team's own endpoint: body, answer, sources and so on, as in an api: file.",
    )

    class Meta:
        model = Endpoint
        fields = (
            *("id", "name", "base_url", "key_variable", "limit_field", "concurrency", "offered"),
            *("timeout", "call"),
        )
        # `save_endpoint` has the rules, which depend on the kind of server.
        validators = ()

    def create(self, validated_data: dict[str, Any]) -> Endpoint:
        return self.update(Endpoint(), validated_data)

    def update(self, instance: Endpoint, validated_data: dict[str, Any]) -> Endpoint:
        for name, value in validated_data.items():
            setattr(instance, name, value)
        return save_endpoint(instance, signed_in(self.context["request"]))


@extend_schema(tags=["bots"])
class BotView(StudyAPIView):
    serializer_class: Any = BotSerializer

    def get_queryset(self) -> QuerySet[Bot]:
        return self.study.bots.all()


class Bots(BotView, ListAPIView[Bot]):
    """A study's bots."""

    def post(self, request: Request, slug: str) -> Response:
        """Add a bot. Only a site admin can name a folder as its model."""
        bot = actions.add_bot(self.study, user=self.user, **self.validated())
        return Response(BotSerializer(bot).data, 201)


class OneBot(BotView, RetrieveAPIView[Bot]):
    """A bot and how it is asked."""

    def delete(self, request: Request, slug: str, pk: int) -> Response:
        """Remove a bot that has no answers."""
        actions.remove_bot(self.get_object(), self.user)
        return Response(status=204)


class Generate(BotView):
    serializer_class = GenerationSerializer

    @extend_schema(responses={202: JobSerializer})
    def post(self, request: Request, slug: str, pk: int) -> Response:
        """Have a bot answer the questions that it has not answered yet."""
        return accepted(actions.start_generation(self.get_object(), self.user, **self.validated()))


class BuiltinQuestions(BotView):
    @extend_schema(request=None, responses={204: None})
    def post(self, request: Request, slug: str) -> Response:
        """Add the factual questions that ship with Sayso to a confidence study."""
        actions.add_builtin_questions(self.study, self.user)
        return Response(status=204)


@extend_schema(tags=["bots"], parameters=[OpenApiParameter("kind", description="Such as grading.")])
class Runs(StudyAPIView, ListAPIView[Run]):
    """What models have done for a study, each with its revision, prompt and settings."""

    serializer_class = RunSerializer

    def get_queryset(self) -> QuerySet[Run]:
        kind = self.request.query_params.get("kind", "").replace("\0", "")
        return self.study.runs.filter(kind=kind) if kind else self.study.runs.all()


@extend_schema(tags=["bots"])
class _EndpointView(generics.GenericAPIView[Endpoint]):
    serializer_class = EndpointSerializer
    queryset = Endpoint.objects.none()

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        user = signed_in(request)
        if not (user.is_superuser or (request.method in SAFE_METHODS and may_create_studies(user))):
            raise PermissionDenied("Only a site admin registers servers.")

    def get_queryset(self) -> QuerySet[Endpoint]:
        return endpoints_for(signed_in(self.request))


class Endpoints(_EndpointView, generics.ListCreateAPIView[Endpoint]):
    """The servers and endpoints that bots can run on. Only a site admin registers one."""


class OneEndpoint(_EndpointView, generics.RetrieveUpdateDestroyAPIView[Endpoint]):
    """A server. Only a site admin changes or removes it."""

    def perform_destroy(self, instance: Endpoint) -> None:
        remove_endpoint(instance, signed_in(self.request))


class TryEndpoint(_EndpointView):
    @extend_schema(request=TrialSerializer, responses={202: JobSerializer})
    def post(self, request: Request, pk: int) -> Response:
        """Ask it one question. The job's result has the request, the reply and the answer."""
        asked = validated(TrialSerializer(data=request.data))
        return accepted(start_trial(self.get_object(), signed_in(request), **asked))
