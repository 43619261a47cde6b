"""The counter, the pipeline, probes and personas in the API."""

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework.mixins import ListModelMixin
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.base import StudyAPIView, validated
from annotation.api.jobs import JobSerializer, accepted
from annotation.models import Role
from models_app.distinct.site import actions
from models_app.distinct.site import serializers as s
from models_app.distinct.site.views import finished_runs
from models_app.models import Finding, Run

tagged = extend_schema(tags=["consistency"])


@tagged
class Runs(ListModelMixin, StudyAPIView):
    write_role = Role.RESEARCHER
    serializer_class = s.ConsistencyRunSerializer
    queryset = Run.objects.none()

    def get_queryset(self) -> QuerySet[Run]:
        return finished_runs(self.study)

    def get(self, request: Request, slug: str) -> Response:
        """Finished runs of the counter and of the pipeline."""
        return self.list(request)

    @extend_schema(request=s.NewConsistencyRunSerializer, responses={202: JobSerializer})
    def post(self, request: Request, slug: str) -> Response:
        """Count each set's distinct answers, or find the sets in the study's turns first."""
        options = validated(s.NewConsistencyRunSerializer(data=request.data))
        return accepted(actions.start_run(self.study, self.user, **options))


@tagged
class OneRun(StudyAPIView):
    serializer_class = s.ConsistencyResultSerializer

    def get(self, request: Request, slug: str, pk: int) -> Response:
        """Counts and MSE for each bot, personas' effect, the map's points and latency."""
        run = get_object_or_404(finished_runs(self.study), pk=pk)
        return Response(self.get_serializer(run).data)


@tagged
class Findings(ListModelMixin, StudyAPIView):
    serializer_class = s.FindingSerializer
    queryset = Finding.objects.none()

    def get_queryset(self) -> QuerySet[Finding]:
        run = get_object_or_404(finished_runs(self.study), pk=self.kwargs["pk"])
        return run.findings.standing().select_related("item")

    def get(self, request: Request, slug: str, pk: int) -> Response:
        """Each set of answers with its groups."""
        return self.list(request)


@tagged
class SendToPeople(StudyAPIView):
    serializer_class = s.NewDistinctStudySerializer

    @extend_schema(responses={201: s.NewDistinctStudySerializer})
    def post(self, request: Request, slug: str, pk: int) -> Response:
        """Make a draft study of the sets that the pipeline found."""
        run = get_object_or_404(finished_runs(self.study), pk=pk)
        study = actions.study_from_findings(run, self.validated()["slug"], self.user)
        return Response({"slug": study.slug}, 201)
