"""Correcting items in the REST API."""

from collections.abc import Callable
from typing import Any, TypeVar

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from analysis.errors import InputError
from annotation.api.base import StudyAPIView
from annotation.api.items import ItemFilterSerializer
from annotation.api.jobs import JobSerializer, accepted
from annotation.correcting.selection import UnconfirmedError, select
from annotation.correcting.work import correct_items

T = TypeVar("T")


class ChosenSerializer(ItemFilterSerializer):
    ids = serializers.ListField(child=serializers.CharField(), default=list, help_text="Your own.")
    all = serializers.BooleanField(default=False, source="every", help_text="Every item.")


class SetAsideSerializer(ChosenSerializer):
    aside = serializers.BooleanField(default=True, help_text="False brings them back.")


class DeleteItemsSerializer(ChosenSerializer):
    confirm = serializers.BooleanField(default=False, help_text="Needed where votes are affected.")


class EditItemsSerializer(DeleteItemsSerializer):
    values = serializers.DictField(
        allow_empty=False, help_text="A value for each field or column. Null takes one away."
    )


class CorrectedSerializer(serializers.Serializer[Any]):
    message = serializers.CharField()


def confirming(act: Callable[[], T]) -> T:
    try:
        return act()
    except UnconfirmedError as cost:
        raise InputError(f'{cost} To go ahead, send "confirm": true.') from cost


@extend_schema(tags=["items"], responses={200: CorrectedSerializer, 202: JobSerializer})
class Correction(StudyAPIView):
    def reply(self, action: str, asked: dict[str, Any]) -> Response:
        values, confirmed = asked.pop("values", None), asked.pop("confirm", False)
        numbers = select(self.study, **asked)
        outcome = confirming(
            lambda: correct_items(
                self.study, action, numbers, self.user, values, confirmed=confirmed
            )
        )
        return Response({"message": outcome}) if isinstance(outcome, str) else accepted(outcome)


class Edit(Correction):
    serializer_class = EditItemsSerializer

    def post(self, request: Request, slug: str) -> Response:
        """Change fields or other columns of the items with these ids, or that a filter finds."""
        return self.reply("edit", self.validated())


class SetAside(Correction):
    serializer_class = SetAsideSerializer

    def post(self, request: Request, slug: str) -> Response:
        """Take items out of the queue and every figure, or bring them back."""
        asked = self.validated()
        return self.reply("aside" if asked.pop("aside") else "back", asked)


class Delete(Correction):
    serializer_class = DeleteItemsSerializer

    def post(self, request: Request, slug: str) -> Response:
        """Delete items for good, with their votes. Annotators keep what they earned."""
        return self.reply("delete", self.validated())
