"""Annotators and their links in the API."""

from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.generics import ListAPIView
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.actions.annotators import add_annotators, link_holders, renew_link
from annotation.api.base import StudyAPIView, validated
from annotation.models import Annotator, Role
from annotation.pages.helpers import site_address


class AnnotatorSerializer(serializers.ModelSerializer[Annotator]):
    pseudonym = serializers.CharField()

    class Meta:
        model = Annotator
        fields = (
            *("id", "name", "pseudonym", "origin", "stage", "excluded", "exclusion_reason"),
            *("votes_cast", "consented_at", "last_seen_at", "finished_at"),
        )


class NewAnnotatorsSerializer(serializers.Serializer[Any]):
    count = serializers.IntegerField(default=0)
    names = serializers.ListField(child=serializers.CharField(), default=list)
    qualified = serializers.BooleanField(default=False, help_text="Skip consent and onboarding.")


class LinkSerializer(serializers.Serializer[Any]):
    name = serializers.CharField()
    link = serializers.URLField()
    token = serializers.CharField()


@extend_schema(tags=["annotators"])
class Annotators(StudyAPIView, ListAPIView[Annotator]):
    """A study's annotators."""

    read_role = Role.OWNER
    serializer_class = AnnotatorSerializer

    def get_queryset(self) -> QuerySet[Annotator]:
        return self.study.annotators.all()

    @extend_schema(request=NewAnnotatorsSerializer, responses={201: LinkSerializer(many=True)})
    def post(self, request: Request, slug: str) -> Response:
        """Make personal links. They are not stored, so this is the one time that they are shown."""
        wanted = validated(NewAnnotatorsSerializer(data=request.data))
        made = add_annotators(self.study, wanted.pop("count"), user=self.user, **wanted)
        return Response([one.as_json(site_address(request)) for one in made], 201)


@extend_schema(tags=["annotators"], request=None, responses=LinkSerializer)
class NewLink(StudyAPIView):
    def post(self, request: Request, slug: str, pk: int) -> Response:
        """Replace the link of someone who came by a personal or open link. The old one ends."""
        annotator = get_object_or_404(link_holders(self.study), pk=pk)
        return Response(renew_link(annotator, self.user).as_json(site_address(request)))
