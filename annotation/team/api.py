"""A study's team, log, archiving and deletion in the API."""

from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema, inline_serializer
from rest_framework import serializers
from rest_framework.generics import ListAPIView
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.base import StudyAPIView
from annotation.api.jobs import JobSerializer, accepted
from annotation.api.studies import StudySerializer
from annotation.models import Event, Invite, Membership, Role
from annotation.pages.helpers import site_address
from annotation.team import members
from annotation.team.work import set_archived, start_deleting


class MemberSerializer(serializers.ModelSerializer[Membership]):
    user = serializers.CharField(source="user.username", read_only=True)

    class Meta:
        model = Membership
        fields = ("id", "user", "role")


class InviteSerializer(serializers.ModelSerializer[Invite]):
    class Meta:
        model = Invite
        fields = ("id", "role", "note", "expires_at")
        read_only_fields = ("expires_at",)


class ChangedMemberSerializer(MemberSerializer):
    ended_invitations = InviteSerializer(many=True, read_only=True)

    class Meta:
        model = Membership
        fields = (*MemberSerializer.Meta.fields, "ended_invitations")


class EventSerializer(serializers.ModelSerializer[Event]):
    class Meta:
        model = Event
        fields = ("at", "actor", "text")


class ArchiveSerializer(serializers.Serializer[Any]):
    archived = serializers.BooleanField()


class DeletionSerializer(serializers.Serializer[Any]):
    name = serializers.CharField(help_text="The study's name, to confirm.")


@extend_schema(tags=["team"])
class Call(StudyAPIView):
    read_role = Role.OWNER


class Members(Call, ListAPIView[Membership]):
    """The team."""

    serializer_class = MemberSerializer

    def get_queryset(self) -> QuerySet[Membership]:
        return self.study.memberships.select_related("user")


class Member(Call):
    serializer_class = MemberSerializer

    @extend_schema(responses=ChangedMemberSerializer)
    def put(self, request: Request, slug: str, pk: int) -> Response:
        """Change a member's role. Their invitations to a higher role than that end."""
        membership = get_object_or_404(self.study.memberships, pk=pk)
        ended = members.set_role(membership, self.validated()["role"], self.user)
        invitations = InviteSerializer(ended, many=True).data
        return Response({**MemberSerializer(membership).data, "ended_invitations": invitations})

    def delete(self, request: Request, slug: str, pk: int) -> Response:
        """Remove a member. Their votes stay, and the invitations that they made end."""
        members.set_role(get_object_or_404(self.study.memberships, pk=pk), None, self.user)
        return Response(status=204)


class Invites(Call, ListAPIView[Invite]):
    """Invitations that nobody has used."""

    serializer_class = InviteSerializer

    def get_queryset(self) -> QuerySet[Invite]:
        return self.study.invites.all()

    @extend_schema(
        responses={201: inline_serializer("InviteLink", {"link": serializers.URLField()})}
    )
    def post(self, request: Request, slug: str) -> Response:
        """Make a link that gives one person a role. It works once, for a week."""
        sent = self.validated()
        path = members.invite(self.study, sent["role"], sent.get("note", ""), self.user)
        return Response({"link": site_address(request) + path}, 201)


@extend_schema(responses={204: None})
class OneInvite(Call):
    def delete(self, request: Request, slug: str, pk: int) -> Response:
        """Revoke an invitation."""
        members.revoke_invite(get_object_or_404(self.study.invites, pk=pk), self.user)
        return Response(status=204)


class Log(Call, ListAPIView[Event]):
    """Who did what, oldest first."""

    serializer_class = EventSerializer

    def get_queryset(self) -> QuerySet[Event]:
        return self.study.events.all()


@extend_schema(responses=StudySerializer)
class Archive(Call):
    serializer_class = ArchiveSerializer

    def put(self, request: Request, slug: str) -> Response:
        """Archive a study, which closes it, or restore it."""
        set_archived(self.study, self.validated()["archived"], self.user)
        return Response(StudySerializer(self.study).data)


@extend_schema(responses={202: JobSerializer})
class Deletion(Call):
    serializer_class = DeletionSerializer

    def post(self, request: Request, slug: str) -> Response:
        """Delete a study with its items, votes, runs and files. This cannot be undone."""
        return accepted(start_deleting(self.study, self.validated()["name"], self.user))
