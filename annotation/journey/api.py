"""Consent, onboarding and finishing for a client other than Sayso's own pages."""

from dataclasses import asdict
from typing import Any

from django.http import HttpRequest, HttpResponseBase
from django.utils import translation
from django.utils.translation import gettext
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.exceptions import AuthenticationFailed, PermissionDenied
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.base import APIView
from annotation.identity import annotator_of, bearer_token
from annotation.journey import actions, onboarding
from annotation.journey.steps import Step, ending_of, step_of
from annotation.models import Annotator
from annotation.tasks.translation import ENGLISH


class StandingSerializer(serializers.Serializer[Any]):
    step = serializers.CharField(help_text="not_open, consent, onboarding, work or end")
    language = serializers.CharField(help_text="The study's, which its texts are in.")
    contact = serializers.CharField(required=False)
    content_warning = serializers.CharField(required=False)
    consent = serializers.CharField(required=False)
    guidelines = serializers.CharField(required=False)
    task = serializers.JSONField(required=False, help_text="Its fields and questions.")
    test = serializers.JSONField(required=False, help_text="items, attempt and edition.")
    misses = serializers.JSONField(required=False, help_text="Of the last attempt.")
    ending = serializers.JSONField(required=False, help_text="outcome, code, onward, due and why.")


class ConsentSerializer(serializers.Serializer[Any]):
    agree = serializers.BooleanField()


class AttemptSerializer(serializers.Serializer[Any]):
    answers = serializers.ListField(child=serializers.DictField())
    attempt = serializers.IntegerField(min_value=1)
    edition = serializers.CharField()


_documented = extend_schema(tags=["annotating"], responses=StandingSerializer, auth=[{"token": []}])  # type: ignore[list-item]


class _AnnotatorAPIView(APIView):
    authentication_classes = ()
    permission_classes = ()
    steps: tuple[Step, ...] = ()
    annotator: Annotator

    def get_authenticate_header(self, request: Request) -> str:
        return "Bearer"

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        with translation.override(ENGLISH):  # Puts it back after `initial`.
            return super().dispatch(request, *args, **kwargs)

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        # Never by cookie: nothing here checks for cross-site requests.
        annotator = annotator_of(request, kwargs["slug"]) if bearer_token(request) else None
        if annotator is None:
            raise AuthenticationFailed("Send an annotator’s token for this study.")
        translation.activate(annotator.study.language)
        if self.steps and (step := step_of(annotator)) not in self.steps:
            raise PermissionDenied(gettext("Your present step is %(step)s.") % {"step": step})
        self.annotator = annotator

    def standing(self) -> Response:
        annotator, study = self.annotator, self.annotator.study
        step = step_of(annotator)
        reply: dict[str, Any] = {"step": step, "language": study.language}
        if step == "consent":
            reply |= {"content_warning": study.content_warning, "consent": study.consent}
            reply["contact"] = study.contact
        if step in ("onboarding", "work"):
            reply |= {"guidelines": study.guidelines, "task": study.translated_task.describe()}
        if step == "onboarding":
            reply["test"] = {
                "items": onboarding.shown_items(study),
                "attempt": len(annotator.onboarding_attempts) + 1,
                "edition": onboarding.edition(study),
            }
        if step == "end":
            reply["ending"] = asdict(ending_of(annotator))
        if misses := onboarding.last_misses(annotator):
            reply["misses"] = [
                {"item": m.number, "questions": m.questions, "explanation": m.example.explanation}
                for m in misses
            ]
        return Response(reply)


class Standing(_AnnotatorAPIView):
    @_documented
    def get(self, request: Request, slug: str) -> Response:
        """The annotator's present step, with what that step needs."""
        return self.standing()


class Consent(_AnnotatorAPIView):
    serializer_class = ConsentSerializer
    steps = ("consent", "onboarding", "work", "end")

    @_documented
    def post(self, request: Request, slug: str) -> Response:
        """Agree or decline to take part."""
        actions.answer_consent(self.annotator, self.validated()["agree"])
        return self.standing()


class Attempt(_AnnotatorAPIView):
    serializer_class = AttemptSerializer
    steps = ("onboarding", "work", "end")

    @_documented
    def post(self, request: Request, slug: str) -> Response:
        """Hand in the onboarding test."""
        actions.take_test(self.annotator, **self.validated())
        return self.standing()


class Finish(_AnnotatorAPIView):
    steps = ("work", "end")

    @extend_schema(request=None)
    @_documented
    def post(self, request: Request, slug: str) -> Response:
        """Return held items. The step becomes `end` if a completion code has been earned."""
        actions.finish(self.annotator)
        return self.standing()
