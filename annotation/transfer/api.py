"""Import and export in the REST API."""

from dataclasses import asdict
from typing import Any

from django.db.models import QuerySet
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.generics import ListAPIView
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from analysis.errors import InputError
from annotation import models
from annotation.api.base import StudyAPIView, validated
from annotation.api.jobs import JobSerializer, accepted
from annotation.correcting.api import confirming
from annotation.files import limits
from annotation.files.options import Options, parse_mapping
from annotation.transfer import uploads
from annotation.transfer.exports import FILES, FORMATS, TABLES, sent_as, why_empty
from annotation.transfer.preview import preview
from annotation.transfer.views import attachment, export_for
from annotation.transfer.work import start_import, start_undo


class ImportSerializer(serializers.Serializer[Any]):
    file = serializers.FileField(allow_empty_file=True)
    votes = serializers.BooleanField(default=False, help_text="Read votes, not items.")
    predictions = serializers.BooleanField(default=False, help_text="Read a model's verdicts.")
    name = serializers.CharField(
        required=False, max_length=200, help_text="Of their judge. By default, the file's."
    )
    map = serializers.ListField(
        child=serializers.CharField(), default=list, help_text="FIELD=COLUMN, repeated."
    )
    mask = serializers.BooleanField(
        default=False, help_text="Mask e-mail addresses and phone numbers."
    )
    split = serializers.CharField(
        required=False, max_length=10, help_text="Separates a list's members in one cell."
    )
    chat = serializers.ChoiceField(["turns", "pairs"], required=False)
    annotator = serializers.CharField(
        required=False, max_length=200, help_text="If the file names none."
    )
    repeats = serializers.ChoiceField(["refuse", "first", "last"], default="refuse")
    update = serializers.BooleanField(  # type: ignore[assignment]
        default=False, help_text="A row with a known id replaces that item."
    )
    skip = serializers.BooleanField(default=False, help_text="Leave out rows that clash.")
    confirm = serializers.BooleanField(default=False, help_text="Update items that have votes.")
    sheet = serializers.CharField(required=False, max_length=100)
    header = serializers.IntegerField(
        required=False, min_value=1, max_value=limits.ROWS, help_text="The row of column names."
    )
    encoding = serializers.CharField(required=False, max_length=30)


class ImportPreviewSerializer(serializers.Serializer[Any]):
    format = serializers.CharField()
    columns = serializers.DictField(help_text="Each column, with its first value.")
    mapping = serializers.DictField(help_text="The column found for each field.")
    rows = serializers.ListField(child=serializers.DictField())
    message = serializers.CharField()
    usage = serializers.ListField(child=serializers.CharField(), help_text="What was not used.")
    error = serializers.CharField(help_text="Why the import would be refused, or empty.")
    found = serializers.DictField(help_text="A table's `sheets`, `sheet`, `header` and `top_rows`.")


class UploadView(StudyAPIView):
    serializer_class = ImportSerializer
    parser_classes = (MultiPartParser,)

    def receive(self) -> tuple[str, dict[str, Any]]:
        choices = self.validated()
        if choices["votes"] and choices["predictions"]:
            raise InputError("A file is read as votes or as predictions, not as both.")
        if choices.get("name") and not choices["predictions"]:
            raise InputError("name is that of a judge, so it goes with predictions.")
        Options(update=choices["update"], skip=choices["skip"])  # Refuses both at once.
        choices["mapping"] = parse_mapping(choices.pop("map"))
        return uploads.store(self.study, choices.pop("file")), choices


@extend_schema(tags=["files"], responses={202: JobSerializer})
class Import(UploadView):
    def post(self, request: Request, slug: str) -> Response:
        """Add a file's items, votes or predictions, all or none. An early fault is a 400."""
        upload, choices = self.receive()
        if error := preview(self.study, upload, choices).error:
            uploads.discard(self.study, upload)
            raise InputError(error)
        return accepted(start_import(self.study, upload, choices, self.user))


@extend_schema(tags=["files"], responses=ImportPreviewSerializer)
class ImportPreview(UploadView):
    def post(self, request: Request, slug: str) -> Response:
        """How a file would be read. Nothing is added or kept."""
        upload, choices = self.receive()
        try:
            return Response(asdict(preview(self.study, upload, choices)))
        finally:
            uploads.discard(self.study, upload)


class FinishedImportSerializer(serializers.ModelSerializer[models.Import]):
    class Meta:
        model = models.Import
        fields = ("id", "file", "summary", "created_at")


@extend_schema(tags=["files"])
class Imports(StudyAPIView, ListAPIView[models.Import]):
    """The imports that can be undone."""

    read_role = models.Role.OWNER
    serializer_class = FinishedImportSerializer

    def get_queryset(self) -> QuerySet[models.Import]:
        return self.study.imports.order_by("pk")


class UndoSerializer(serializers.Serializer[Any]):
    confirm = serializers.BooleanField(default=False, help_text="Needed if people voted since.")


@extend_schema(tags=["files"], responses={202: JobSerializer})
class UndoImport(StudyAPIView):
    serializer_class = UndoSerializer

    def post(self, request: Request, slug: str, pk: int) -> Response:
        """Take back what an import added or changed."""
        done, confirmed = get_object_or_404(self.study.imports, pk=pk), self.validated()["confirm"]
        return accepted(confirming(lambda: start_undo(done, self.user, confirmed=confirmed)))


class ExportSerializer(serializers.Serializer[Any]):
    format = serializers.ChoiceField(list(FORMATS), default="jsonl")
    details = serializers.BooleanField(
        default=False, help_text="Add each vote's standing, guidelines and time."
    )
    real_names = serializers.BooleanField(default=False, help_text="No pseudonyms. For owners.")


class ErrorsAsJson(DefaultContentNegotiation):
    """Here `format` and Accept are about the file, and choose no renderer."""

    def select_renderer(self, request: Any, renderers: Any, format_suffix: Any = None) -> Any:
        return renderers[0], renderers[0].media_type


@extend_schema(
    tags=["files"],
    parameters=[ExportSerializer, OpenApiParameter("table", location="path", enum=list(TABLES))],
    responses={(200, form.media_type.partition(";")[0]): bytes for form in FILES.values()},
)
class Export(StudyAPIView):
    serializer_class = ExportSerializer
    content_negotiation_class = ErrorsAsJson

    def get(self, request: Request, slug: str, table: str) -> HttpResponseBase:
        """A study's items, votes, labels, predictions or `table` as a file, or its bundle."""
        flags = validated(ExportSerializer(data=request.query_params))
        form = flags.pop("format")
        pieces = export_for(request, self.study, table, form, **flags)
        response = attachment(pieces, f"{slug}-{table}", sent_as(table, form))
        if why := why_empty(self.study, table):
            response["Sayso-Empty"] = why
        return response
