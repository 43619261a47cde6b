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
from annotation.correcting import removing
from annotation.correcting.editing import edit_items
from annotation.correcting.selection import UnconfirmedError, select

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


@extend_schema(tags=["items"], responses=CorrectedSerializer)
class Correction(StudyAPIView):
    def reply(self, act: Callable[[], str]) -> Response:
        return Response({"message": confirming(act)})


class Edit(Correction):
    serializer_class = EditItemsSerializer

    def post(self, request: Request, slug: str) -> Response:
        """Change fields or other columns of the items with these ids, or that a filter finds."""
        asked = self.validated()
        values, confirmed = asked.pop("values"), asked.pop("confirm")
        numbers = select(self.study, **asked)
        return self.reply(
            lambda: edit_items(self.study, numbers, values, self.user, confirmed=confirmed)
        )


class SetAside(Correction):
    serializer_class = SetAsideSerializer

    def post(self, request: Request, slug: str) -> Response:
        """Take items out of the queue and every figure, or bring them back."""
        asked = self.validated()
        act = removing.set_aside if asked.pop("aside") else removing.bring_back
        return self.reply(lambda: act(self.study, select(self.study, **asked), self.user))


class Delete(Correction):
    serializer_class = DeleteItemsSerializer

    def post(self, request: Request, slug: str) -> Response:
        """Delete items for good, with their votes. Annotators keep what they earned."""
        asked = self.validated()
        confirmed = asked.pop("confirm")
        numbers = select(self.study, **asked)
        return self.reply(
            lambda: removing.delete_items(self.study, numbers, self.user, confirmed=confirmed)
        )
