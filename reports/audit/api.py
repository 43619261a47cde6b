"""Audits in the REST API."""

from typing import Any

from django.db.models import QuerySet
from django.http.response import HttpResponseBase
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.generics import GenericAPIView, ListAPIView
from rest_framework.request import Request
from rest_framework.response import Response

from analysis.errors import InputError
from annotation.api.base import validated
from models_app.bots.site.endpoints import endpoints_for
from reports.audit.actions import audits_of, delete_audit, send_to_people, start_audit
from reports.audit.document import audit_document, audit_json
from reports.audit.forms import facts_from, plan_from
from reports.audit.plan import DEFAULT_PROBES
from reports.audit.verdict import GATED
from reports.audit.views import auditor
from reports.downloads import download
from reports.gate import parse_condition
from reports.models import Audit

TAGS = ["audits"]


class AuditRequestSerializer(serializers.Serializer[Any]):
    bot = serializers.CharField(max_length=400, help_text="hf:NAME, openai:MODEL or api:NAME.")
    endpoint = serializers.IntegerField(default=None, help_text="Of an openai: or api: bot.")
    file = serializers.FileField(default=None, help_text="Questions; by default, built-in ones.")
    limit = serializers.IntegerField(default=None, min_value=1, max_value=10**9)
    probes = serializers.IntegerField(default=DEFAULT_PROBES)
    system = serializers.CharField(default="", allow_blank=True, max_length=20_000)
    temperature = serializers.FloatField(default=0.0)
    max_tokens = serializers.IntegerField(default=None)
    seed = serializers.IntegerField(default=0, min_value=0, max_value=2**31 - 1)


class AuditSerializer(serializers.ModelSerializer[Audit]):
    finding = serializers.CharField(read_only=True)

    class Meta:
        model = Audit
        fields = ("id", "plan", "job", "finding", "figures", "created_at", "finished_at")


class AuditSampleSerializer(serializers.Serializer[Any]):
    slug = serializers.SlugField(max_length=50, help_text="The study's new short name.")
    size = serializers.IntegerField(default=None, write_only=True, help_text="Questions in it.")


class AuditFileSerializer(serializers.Serializer[Any]):
    download = serializers.ChoiceField(["json", "html"], default="json")


class AuditView(GenericAPIView[Audit]):
    queryset = Audit.objects.none()

    def get_queryset(self) -> QuerySet[Audit]:
        return audits_of(auditor(self.request))


@extend_schema(tags=TAGS)
class Audits(AuditView, ListAPIView[Audit]):
    """Your audits, with their figures."""

    serializer_class = AuditSerializer

    @extend_schema(request=AuditRequestSerializer, responses={202: AuditSerializer})
    def post(self, request: Request) -> Response:
        """Start an audit. Follow its `job` until that ends."""
        user, asked = auditor(request), validated(AuditRequestSerializer(data=request.data))
        endpoint = endpoints_for(user).filter(pk=asked["endpoint"]).first()
        if asked["endpoint"] is not None and endpoint is None:
            raise InputError(f"No server with the id {asked['endpoint']} is offered to you.")
        facts, source = facts_from(asked["file"], plan_from(asked), asked["limit"])
        audit = start_audit(plan_from(asked), facts, source, endpoint, user)
        return Response(AuditSerializer(audit).data, 202)


@extend_schema(tags=TAGS)
class OneAudit(AuditView):
    serializer_class = AuditSerializer

    @extend_schema(
        responses=OpenApiTypes.OBJECT,
        parameters=[
            AuditFileSerializer,
            OpenApiParameter("fail_if", many=True, description="As --fail-if."),
        ],
    )
    def get(self, request: Request, pk: int) -> HttpResponseBase:
        """What `sayso audit` prints. Until `finished_at` is set, it has no figures."""
        audit = self.get_object()
        conditions = [
            parse_condition(one, GATED) for one in request.query_params.getlist("fail_if")
        ]
        found = audit_json(audit, conditions)
        if validated(AuditFileSerializer(data=request.query_params))["download"] == "json":
            return Response(found)
        if not audit.finished_at:
            raise InputError("The audit has not finished yet.")
        return download(audit_document(audit, found), found, f"audit-{pk}", "html")

    def delete(self, request: Request, pk: int) -> Response:
        """Delete an audit, and stop it if it is running. A study that people were sent to stays."""
        delete_audit(self.get_object(), auditor(request))
        return Response(status=204)


@extend_schema(tags=TAGS, responses={201: AuditSampleSerializer})
class Sample(AuditView):
    serializer_class = AuditSampleSerializer

    def post(self, request: Request, pk: int) -> Response:
        """Open the audit's study, in which people then check a random sample of its answers."""
        audit, given = self.get_object(), validated(AuditSampleSerializer(data=request.data))
        study = send_to_people(audit, user=auditor(request), **given)
        return Response({"slug": study.slug}, 201)
