"""A study's report, its snapshots and downloads, and the items behind its figures."""

from typing import Any

from django.db.models import QuerySet
from django.http import HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.generics import ListAPIView
from rest_framework.pagination import LimitOffsetPagination
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.base import StudyAPIView, validated
from annotation.api.items import ItemSerializer
from annotation.api.jobs import JobSerializer, accepted
from annotation.files.rows import to_json
from annotation.models import Role
from reports import selections, stored
from reports.checks import parse_conditions, with_checks
from reports.downloads import FORMATS, download
from reports.failures.work import keep_grouped
from reports.models import Report
from reports.study.asked import BETTER, PERIODS, Asked

FILE_OR_JOB = {200: OpenApiTypes.OBJECT, 202: JobSerializer}


class DownloadSerializer(serializers.Serializer[Any]):
    download = serializers.ChoiceField(
        [*FORMATS, "document"],
        default="json",
        help_text="`document` gives the page's blocks, with Plotly figures and links to answers.",
    )


def _at() -> serializers.DateTimeField:
    words = "The `computed_at` of a report that you have read, to get that one and not a newer."
    return serializers.DateTimeField(required=False, write_only=True, help_text=words)


def _name(words: str) -> serializers.CharField:
    return serializers.CharField(
        default="", allow_blank=True, trim_whitespace=False, help_text=words
    )


class ReportQuerySerializer(DownloadSerializer):
    at = _at()
    by = _name("One of the report's `columns`, or `none`. One of `date_columns` gives a trend.")
    every = serializers.ChoiceField(
        PERIODS, default="", allow_blank=True, help_text="The period of a trend."
    )
    bot = _name("The new bot, one of `comparable.bots`. `fail_if` checks its figures alone.")
    against = _name("The old bot. The reply then has `change` and `decision`.")
    figure = _name("The figure that decides, one of `comparable.figures`.")
    margin = _name("A smaller change than this counts as none: 0.03 or 3% for 3 points.")
    better = serializers.ChoiceField(
        list(BETTER), default="", allow_blank=True, help_text="Which way is good for that figure."
    )
    fail_if = serializers.ListField(
        child=serializers.CharField(max_length=500),
        default=list,
        max_length=100,
        help_text="Conditions such as `accuracy.low<0.8` or `worse`. The reply has `checks`.",
    )


class SnapshotSerializer(serializers.ModelSerializer[Report]):
    at = _at()

    class Meta:
        model = Report
        fields = ("id", "name", "by", "at", "computed_at")
        read_only_fields = ("computed_at",)
        validators = ()


def _query(request: Request) -> dict[str, Any]:
    return validated(ReportQuerySerializer(data=request.query_params))


def _standing(view: StudyAPIView, asked: dict[str, Any]) -> stored.Standing:
    if "at" in asked:
        return stored.Standing(stored.as_shown(view.study, asked["at"]))
    return stored.current(view.study, Asked.of(asked), view.user)


def _reply(report: Report, asked: dict[str, Any]) -> HttpResponseBase:
    kind = asked["download"]
    if kind == "json" and not (asked["fail_if"] or asked["bot"]):
        return HttpResponse(report.figures_json, "application/json")
    conditions = parse_conditions(asked["fail_if"], "decision" in report.figures)
    document, figures = with_checks(report.document, report.figures, conditions, asked["bot"])
    if kind == "json":
        return HttpResponse(to_json(figures), "application/json")
    if kind == "document":
        return Response(document)
    return download(document, figures, report.file_name, kind)


@extend_schema(tags=["reports"], parameters=[ReportQuerySerializer], responses=FILE_OR_JOB)
class LiveReport(StudyAPIView):
    def get(self, request: Request, slug: str) -> HttpResponseBase:
        """The report. A large study may answer 202 with a job: ask again once that is done.

        While votes arrive in a large study, the report may be up to a minute old.
        """
        asked = _query(request)
        standing = _standing(self, asked)
        if standing.job:
            return accepted(standing.job)
        assert standing.report is not None
        keep_grouped(standing.report, self.user)
        return _reply(standing.report, asked)


@extend_schema(tags=["reports"])
class Snapshots(StudyAPIView, ListAPIView[Report]):
    """The study's snapshots, oldest first."""

    serializer_class = SnapshotSerializer
    write_role = Role.RESEARCHER

    def get_queryset(self) -> QuerySet[Report]:
        return stored.snapshots(self.study)

    @extend_schema(responses={201: SnapshotSerializer, 202: JobSerializer})
    def post(self, request: Request, slug: str) -> Response:
        """Keep the report as it is. After a 202, ask again once that job is done."""
        asked = self.validated()
        standing = _standing(self, asked)
        if standing.job:
            return accepted(standing.job)
        assert standing.report is not None
        kept = stored.keep_snapshot(standing.report, asked.get("name", ""), self.user)
        return Response(SnapshotSerializer(kept).data, 201)


@extend_schema(tags=["reports"])
class Snapshot(StudyAPIView):
    @extend_schema(parameters=[DownloadSerializer], responses=OpenApiTypes.OBJECT)
    def get(self, request: Request, slug: str, pk: int) -> HttpResponseBase:
        """The report as it was kept."""
        kept = get_object_or_404(stored.snapshots(self.study), pk=pk)
        return _reply(kept, _query(request) | {"fail_if": [], "bot": ""})

    @extend_schema(responses={204: None})
    def delete(self, request: Request, slug: str, pk: int) -> Response:
        stored.delete_snapshot(get_object_or_404(stored.snapshots(self.study), pk=pk), self.user)
        return Response(status=204)


class ByPosition(LimitOffsetPagination):
    default_limit, max_limit = 100, 1000


@extend_schema(tags=["reports"], responses=ItemSerializer(many=True))
class Answers(StudyAPIView):
    pagination_class = ByPosition

    def get(self, request: Request, slug: str, key: str, pk: int | None = None) -> Response:
        """The items behind a bar or a cell. Its link in the report's `document` has the key."""
        reports = (
            stored.live_reports(self.study) if pk is None else self.study.reports.filter(pk=pk)
        )
        ids: Any = selections.find(reports, key)[1]
        items = self.study.items.filter(pk__in=self.paginate_queryset(ids) or []).order_by("pk")
        shown = items.prefetch_related("votes__annotator__study", "votes__study")
        return self.get_paginated_response(ItemSerializer(shown, many=True).data)
