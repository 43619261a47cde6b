"""The shared links in the API."""

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.base import StudyAPIView
from annotation.crowd.shared_links.actions import link_of, set_entrance
from annotation.models import Entrance, Role
from annotation.pages.helpers import site_address


class EntranceSerializer(serializers.ModelSerializer[Entrance]):
    link = serializers.SerializerMethodField()

    class Meta:
        model = Entrance
        fields = ("link", "active", "cap", "per_minute", "return_url")

    def get_link(self, entrance: Entrance) -> str:
        return link_of(entrance, site_address(self.context["request"]))


@extend_schema(tags=["annotators"])
class OneEntrance(StudyAPIView):
    read_role = Role.OWNER
    serializer_class = EntranceSerializer

    def get(self, request: Request, slug: str, kind: str) -> Response:
        """A link that many people share."""
        return Response(
            self.get_serializer(get_object_or_404(self.study.entrances, kind=kind)).data
        )

    def put(self, request: Request, slug: str, kind: str) -> Response:
        """Make the link, or change it."""
        set_entrance(self.study, kind, self.user, **self.validated())
        return self.get(request, slug, kind)
