"""Jobs in the API. A call that starts one answers with `accepted(job)`."""

from typing import Any

from django.db.models import QuerySet
from django.urls import reverse
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.generics import ListAPIView
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from annotation.access import signed_in
from annotation.api.base import StudyAPIView
from annotation.job_access import job_for
from jobs import actions
from jobs.models import Job


class JobSerializer(serializers.Serializer[Job]):
    id = serializers.IntegerField()
    kind = serializers.CharField()
    title = serializers.CharField()
    status = serializers.CharField(help_text="queued, running, done, failed or cancelled.")
    active = serializers.BooleanField(help_text="Ask again until this is false.")
    done = serializers.IntegerField()
    total = serializers.IntegerField()
    percent = serializers.IntegerField(allow_null=True)
    stage = serializers.CharField()
    seconds_left = serializers.IntegerField(allow_null=True)
    notice = serializers.CharField(help_text="Why an unfinished job is not moving.")
    attempts = serializers.IntegerField()
    result = serializers.DictField()
    error = serializers.CharField()
    created_at = serializers.DateTimeField()
    started_at = serializers.DateTimeField(allow_null=True)
    finished_at = serializers.DateTimeField(allow_null=True)

    def to_representation(self, instance: Job) -> dict[str, Any]:
        return instance.as_json()


def accepted(job: Job) -> Response:
    return Response(job.as_json(), 202, headers={"Location": reverse("api-job", args=[job.pk])})


@extend_schema(tags=["jobs"])
class Jobs(StudyAPIView, ListAPIView[Job]):
    """A study's jobs, oldest first."""

    serializer_class = JobSerializer

    def get_queryset(self) -> QuerySet[Job]:
        return Job.objects.in_scope(self.study.scope)


@extend_schema(tags=["jobs"], responses=JobSerializer)
class OneJob(APIView):
    def get(self, request: Request, pk: int) -> Response:
        """A job's progress, and its result or error."""
        return Response(job_for(signed_in(request), pk).as_json())


@extend_schema(tags=["jobs"], request=None, responses=JobSerializer)
class Cancel(APIView):
    def post(self, request: Request, pk: int) -> Response:
        """Stop a job at its next step. What it has saved is kept."""
        job = job_for(signed_in(request), pk, control=True)
        actions.cancel(job)
        return Response(job.as_json())


@extend_schema(tags=["jobs"], request=None, responses=JobSerializer)
class Resume(APIView):
    def post(self, request: Request, pk: int) -> Response:
        """Go on with a failed or cancelled job from where it stopped."""
        job = job_for(signed_in(request), pk, control=True)
        actions.resume(job)
        return Response(job.as_json())
