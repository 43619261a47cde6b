"""The counter, the pipeline, probes and personas in the API."""

from typing import Any

from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework.mixins import ListModelMixin
from rest_framework.request import Request
from rest_framework.response import Response

from analysis.errors import InputError
from annotation.api.base import StudyAPIView, validated
from annotation.api.jobs import JobSerializer, accepted
from annotation.models import Role
from models_app.distinct.site import actions, personas, probing
from models_app.distinct.site import serializers as s
from models_app.distinct.site.views import finished_runs
from models_app.models import Finding, Persona, Probe, Run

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
        return run.findings.select_related("item")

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


@tagged
class Probes(ListModelMixin, StudyAPIView):
    serializer_class = s.ProbeSerializer
    queryset = Probe.objects.none()

    def get_queryset(self) -> QuerySet[Probe]:
        return self.study.probes.all()

    def get(self, request: Request, slug: str) -> Response:
        """The study's own probes, drafts among them."""
        return self.list(request)

    def post(self, request: Request, slug: str) -> Response:
        """Approve a probe with these wordings. It replaces any with the same question."""
        probe = probing.approve_probe(self.study, user=self.user, **self.validated())
        return Response(self.get_serializer(probe).data)


@tagged
class OneProbe(StudyAPIView):
    serializer_class = s.ProbeSerializer

    def delete(self, request: Request, slug: str, pk: int) -> Response:
        """Remove a probe. Answers to it stay."""
        probing.remove_probe(get_object_or_404(self.study.probes, pk=pk), self.user)
        return Response(status=204)


@tagged
class Paraphrase(StudyAPIView):
    serializer_class = s.ParaphraseSerializer

    @extend_schema(responses={202: JobSerializer})
    def post(self, request: Request, slug: str) -> Response:
        """Have a bot draft paraphrases of each question."""
        sent = self.validated()
        if sent["bot"].study_id != self.study.pk:
            raise InputError("Choose one of this study’s bots.")
        return accepted(probing.start_paraphrasing(user=self.user, **sent))


@tagged
class Ask(StudyAPIView):
    serializer_class = s.AskSerializer

    @extend_schema(responses={202: s.AskedSerializer})
    def post(self, request: Request, slug: str) -> Response:
        """Put the probes to bots, count their answers, and open a study of them."""
        study, jobs = probing.ask_bots(self.study, user=self.user, **self.validated())
        return Response({"study": study.slug, "jobs": [job.as_json() for job in jobs]}, 202)


@tagged
class Personas(ListModelMixin, StudyAPIView):
    write_role = Role.RESEARCHER
    serializer_class = s.PersonaSerializer
    queryset = Persona.objects.none()

    def get_queryset(self) -> QuerySet[Persona]:
        return self.study.personas.all()

    def get(self, request: Request, slug: str) -> Response:
        """The study's personas."""
        return self.list(request)

    @extend_schema(request=s.NewPersonaSerializer, responses={201: s.PersonaSerializer})
    def post(self, request: Request, slug: str) -> Response:
        """Draft a persona from a bot's representative answers."""
        sent = validated(s.NewPersonaSerializer(data=request.data))
        run = get_object_or_404(finished_runs(self.study), pk=sent["run"])
        persona = personas.create_persona(run, sent["bot"], self.user)
        return Response(self.get_serializer(persona).data, 201)


@tagged
class OnePersona(StudyAPIView):
    serializer_class = s.PersonaSerializer

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        self.write_role = Role.RESEARCHER if request.method == "PUT" else Role.OWNER
        super().initial(request, *args, **kwargs)

    def put(self, request: Request, slug: str, pk: int) -> Response:
        """Replace its questions and answers."""
        persona = get_object_or_404(self.study.personas, pk=pk)
        personas.edit_persona(persona, self.validated()["entries"], self.user)
        return Response(self.get_serializer(persona).data)

    def delete(self, request: Request, slug: str, pk: int) -> Response:
        """Remove it. Bots that were given it keep it."""
        personas.remove_persona(get_object_or_404(self.study.personas, pk=pk), self.user)
        return Response(status=204)


@tagged
class PersonaFile(StudyAPIView):
    @extend_schema(responses={(200, "text/plain"): OpenApiTypes.STR})
    def get(self, request: Request, slug: str, pk: int, kind: str) -> HttpResponse:
        """As a system prompt (`txt`), or as `csv` or `jsonl`."""
        return personas.export_persona(get_object_or_404(self.study.personas, pk=pk), kind)


@tagged
class GivePersona(StudyAPIView):
    serializer_class = s.GivePersonaSerializer

    @extend_schema(responses={202: JobSerializer})
    def post(self, request: Request, slug: str, pk: int) -> Response:
        """Have a bot answer again with the persona. The next run shows before and after."""
        persona = get_object_or_404(self.study.personas, pk=pk)
        return accepted(personas.give_persona(persona, self.validated()["bot"], self.user))
