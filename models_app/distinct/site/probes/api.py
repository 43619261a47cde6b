"""Probes in the API."""

from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.generics import ListAPIView
from rest_framework.request import Request
from rest_framework.response import Response

from analysis.errors import InputError
from annotation.api.base import StudyAPIView
from annotation.api.jobs import JobSerializer, accepted
from models_app.distinct.site.api import tagged
from models_app.distinct.site.probes import actions
from models_app.models import Bot, Probe


class ProbeSerializer(serializers.Serializer[Probe]):
    id = serializers.IntegerField(read_only=True)
    question = serializers.CharField()
    paraphrases = serializers.ListField(child=serializers.CharField())
    written_by = serializers.CharField(read_only=True)
    reviewed = serializers.BooleanField(read_only=True)


class ParaphraseSerializer(serializers.Serializer[Any]):
    bot = serializers.PrimaryKeyRelatedField(queryset=Bot.objects.all())
    questions = serializers.ListField(child=serializers.CharField())


class AskSerializer(serializers.Serializer[Any]):
    bots = serializers.PrimaryKeyRelatedField(queryset=Bot.objects.all(), many=True)
    builtin = serializers.BooleanField(default=True)
    slug = serializers.SlugField(default="", help_text="Of a new study for the answers.")


class AskedSerializer(serializers.Serializer[Any]):
    study = serializers.SlugField()
    jobs = JobSerializer(many=True)


@tagged
class ProbeView(StudyAPIView):
    serializer_class: Any = ProbeSerializer

    def get_queryset(self) -> QuerySet[Probe]:
        return self.study.probes.all()


class Probes(ProbeView, ListAPIView[Probe]):
    """The study's own probes, drafts among them."""

    def post(self, request: Request, slug: str) -> Response:
        """Approve a probe with these wordings. It replaces any with the same question."""
        probe = actions.approve_probe(self.study, user=self.user, **self.validated())
        return Response(self.get_serializer(probe).data)


class OneProbe(ProbeView):
    def delete(self, request: Request, slug: str, pk: int) -> Response:
        """Remove a probe. Answers to it stay."""
        actions.remove_probe(self.get_object(), self.user)
        return Response(status=204)


class Paraphrase(ProbeView):
    serializer_class = ParaphraseSerializer

    @extend_schema(responses={202: JobSerializer})
    def post(self, request: Request, slug: str) -> Response:
        """Have a bot draft paraphrases of each question."""
        sent = self.validated()
        if sent["bot"].study_id != self.study.pk:
            raise InputError("Choose one of this study’s bots.")
        return accepted(actions.start_paraphrasing(user=self.user, **sent))


class Ask(ProbeView):
    serializer_class = AskSerializer

    @extend_schema(responses={202: AskedSerializer})
    def post(self, request: Request, slug: str) -> Response:
        """Put the probes to bots, count their answers, and open a study of them."""
        study, jobs = actions.ask_bots(self.study, user=self.user, **self.validated())
        return Response({"study": study.slug, "jobs": [job.as_json() for job in jobs]}, 202)
