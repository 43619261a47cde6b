"""Scores, exclusion, checks and adjudication in the API."""

from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema, inline_serializer
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.actions.annotators import set_excluded
from annotation.api.annotators import AnnotatorSerializer
from annotation.api.base import StudyAPIView
from annotation.api.items import ItemSerializer
from annotation.crowd.quality import checks, review
from annotation.crowd.quality.work import annotator_rows, scores_of
from annotation.models import Item, Role

ADDED = inline_serializer("ChecksAdded", {"added": serializers.IntegerField()})


class ExclusionSerializer(serializers.Serializer[Any]):
    excluded = serializers.BooleanField()
    reason = serializers.CharField(max_length=500, default="", allow_blank=True)


class ChecksFileSerializer(serializers.Serializer[Any]):
    file = serializers.FileField()


class DecisionSerializer(serializers.Serializer[Any]):
    answer = serializers.DictField()
    note = serializers.CharField(max_length=2000, default="", allow_blank=True)


class AsideSerializer(serializers.Serializer[Any]):
    aside = serializers.BooleanField()


@extend_schema(tags=["quality"], responses={200: OpenApiTypes.OBJECT, 202: OpenApiTypes.OBJECT})
class Quality(StudyAPIView):
    def get(self, request: Request, slug: str) -> Response:
        """Each annotator's scores and flags, and Dawid-Skene beside the majority.

        A large study is scored on the worker: 202 means that there is nothing yet, and
        `current` is false while newer scores are on their way.
        """
        found = scores_of(self.study)
        if found.scores is None:
            return Response({"detail": "The worker is scoring the study. Ask again soon."}, 202)
        annotators = [
            row | {"id": row["annotator"].pk, "annotator": row["annotator"].public_name}
            for row in annotator_rows(self.study, found.scores)
        ]
        extra = {"current": found.pending is None, "simulated": self.study.simulated}
        return Response(found.scores | extra | {"annotators": annotators})


@extend_schema(tags=["quality"], responses=AnnotatorSerializer)
class Exclusion(StudyAPIView):
    serializer_class = ExclusionSerializer

    def put(self, request: Request, slug: str, pk: int) -> Response:
        """Stop counting an annotator's votes, or count them again. Their pay is not touched."""
        annotator = get_object_or_404(self.study.annotators, pk=pk)
        set_excluded(annotator, user=self.user, **self.validated())
        return Response(AnnotatorSerializer(annotator).data)


@extend_schema(tags=["quality"], responses=ADDED)
class Checks(StudyAPIView):
    serializer_class = ChecksFileSerializer
    parser_classes = (MultiPartParser,)

    def post(self, request: Request, slug: str) -> Response:
        """Add hidden checks from a file: an item's columns, and one for each right answer."""
        upload = self.validated()["file"]
        return Response({"added": checks.checks_from_upload(self.study, upload, self.user)})


@extend_schema(tags=["quality"])
class Check(StudyAPIView):
    serializer_class = DecisionSerializer

    @extend_schema(responses=ADDED)
    def put(self, request: Request, slug: str, pk: int) -> Response:
        """Make a hidden check from a copy of an item."""
        item = get_object_or_404(self.study.items, pk=pk, kind=Item.Kind.ITEM)
        answer = self.validated()["answer"]
        return Response({"added": checks.check_from_item(item, answer, self.user)})

    @extend_schema(responses={204: None})
    def delete(self, request: Request, slug: str, pk: int) -> Response:
        """Remove a hidden check."""
        check = get_object_or_404(self.study.items, pk=pk, kind=Item.Kind.CHECK)
        checks.remove_check(check, self.user)
        return Response(status=204)


@extend_schema(tags=["quality"], responses=ItemSerializer)
class OnItem(StudyAPIView):
    def item(self, pk: int) -> Item:
        return get_object_or_404(self.study.items, pk=pk, kind__in=Item.ANSWERED)


class Adjudication(OnItem):
    write_role = Role.RESEARCHER
    serializer_class = DecisionSerializer

    def put(self, request: Request, slug: str, pk: int) -> Response:
        """Settle an item's label. Its votes do not change."""
        review.adjudicate(self.item(pk), user=self.user, **self.validated())
        return Response(ItemSerializer(self.item(pk)).data)

    def delete(self, request: Request, slug: str, pk: int) -> Response:
        """Go back to the label that the votes give."""
        review.undo_adjudication(self.item(pk), self.user)
        return Response(ItemSerializer(self.item(pk)).data)


class Aside(OnItem):
    serializer_class = AsideSerializer

    def put(self, request: Request, slug: str, pk: int) -> Response:
        """Take a broken item out of the queue and every figure, or keep it in."""
        review.set_aside(self.item(pk), self.validated()["aside"], self.user)
        return Response(ItemSerializer(self.item(pk)).data)
