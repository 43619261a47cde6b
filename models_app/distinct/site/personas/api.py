"""Personas in the API."""

from typing import Any

from django.db.models import QuerySet
from django.http import HttpResponse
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
from models_app.distinct.site.api import tagged
from models_app.distinct.site.personas import actions
from models_app.distinct.site.views import finished_runs
from models_app.models import Bot, Persona


class PersonaEntrySerializer(serializers.Serializer[Any]):
    question = serializers.CharField()
    answer = serializers.CharField(allow_blank=True)


class PersonaSerializer(serializers.Serializer[Persona]):
    id = serializers.IntegerField(read_only=True)
    bot = serializers.CharField(source="source", read_only=True)
    entries = PersonaEntrySerializer(many=True)


class NewPersonaSerializer(serializers.Serializer[Any]):
    run = serializers.IntegerField()
    bot = serializers.CharField(default="", allow_blank=True, help_text="Its name in that run.")


class GivePersonaSerializer(serializers.Serializer[Any]):
    bot = serializers.PrimaryKeyRelatedField(queryset=Bot.objects.all())


@tagged
class PersonaView(StudyAPIView):
    serializer_class: Any = PersonaSerializer

    def get_queryset(self) -> QuerySet[Persona]:
        return self.study.personas.all()


class Personas(PersonaView, ListAPIView[Persona]):
    """The study's personas."""

    write_role = Role.RESEARCHER

    @extend_schema(request=NewPersonaSerializer, responses={201: PersonaSerializer})
    def post(self, request: Request, slug: str) -> Response:
        """Draft a persona from a bot's representative answers."""
        sent = validated(NewPersonaSerializer(data=request.data))
        run = get_object_or_404(finished_runs(self.study), pk=sent["run"])
        persona = actions.create_persona(run, sent["bot"], self.user)
        return Response(self.get_serializer(persona).data, 201)


class OnePersona(PersonaView):
    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        self.write_role = Role.RESEARCHER if request.method == "PUT" else Role.OWNER
        super().initial(request, *args, **kwargs)

    def put(self, request: Request, slug: str, pk: int) -> Response:
        """Replace its questions and answers."""
        persona = self.get_object()
        actions.edit_persona(persona, self.validated()["entries"], self.user)
        return Response(self.get_serializer(persona).data)

    def delete(self, request: Request, slug: str, pk: int) -> Response:
        """Remove it. Bots that were given it keep it."""
        actions.remove_persona(self.get_object(), self.user)
        return Response(status=204)


class PersonaFile(PersonaView):
    @extend_schema(responses={(200, "text/plain"): OpenApiTypes.STR})
    def get(self, request: Request, slug: str, pk: int, kind: str) -> HttpResponse:
        """As a system prompt (`txt`), or as `csv` or `jsonl`."""
        return actions.export_persona(self.get_object(), kind)


class GivePersona(PersonaView):
    serializer_class = GivePersonaSerializer

    @extend_schema(responses={202: JobSerializer})
    def post(self, request: Request, slug: str, pk: int) -> Response:
        """Have a bot answer again with the persona. The next run shows before and after."""
        return accepted(actions.give_persona(self.get_object(), self.validated()["bot"], self.user))
