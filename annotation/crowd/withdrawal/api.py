"""Erasure in the API."""

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.base import StudyAPIView
from annotation.crowd.withdrawal.actions import erase


@extend_schema(tags=["annotators"], request=None, responses={204: None})
class Erase(StudyAPIView):
    def post(self, request: Request, slug: str, pk: int) -> Response:
        """Erase an annotator's votes, messages and name. This cannot be undone."""
        erase(get_object_or_404(self.study.annotators, pk=pk), self.user)
        return Response(status=204)
