"""Your own API tokens."""

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.generics import ListAPIView
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotation.access import signed_in
from annotation.actions.api_tokens import revoke_api_token
from annotation.models import ApiToken


class TokenSerializer(serializers.ModelSerializer[ApiToken]):
    class Meta:
        model = ApiToken
        fields = ("id", "name", "created_at", "last_used_on")


@extend_schema(tags=["tokens"])
class Tokens(ListAPIView[ApiToken]):
    """Your tokens. A token cannot make another: that takes the account page or `sayso token`."""

    serializer_class = TokenSerializer
    queryset = ApiToken.objects.none()

    def get_queryset(self) -> QuerySet[ApiToken]:
        return signed_in(self.request).api_tokens.all()


@extend_schema(tags=["tokens"], responses={204: None})
class OneToken(APIView):
    def delete(self, request: Request, pk: int) -> Response:
        """Revoke a token."""
        revoke_api_token(get_object_or_404(signed_in(request).api_tokens, pk=pk))
        return Response(status=204)
