"""Prolific in the API. Every call that spends money names the sum that the caller agrees to."""

from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema, inline_serializer
from rest_framework import serializers
from rest_framework.generics import ListAPIView
from rest_framework.permissions import SAFE_METHODS
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.base import StudyAPIView
from annotation.api.jobs import JobSerializer, accepted
from annotation.api.studies import RepriceSerializer
from annotation.crowd.pay.repricing import repricing
from annotation.crowd.prolific import bonuses, decisions, publishing, work
from annotation.crowd.prolific.client import Prolific
from annotation.models import Bonus, ProlificStudy, Role, Submission
from annotation.pages.helpers import site_address


class FilterSerializer(serializers.Serializer[Any]):
    filter_id = serializers.CharField()
    selected_values = serializers.ListField(child=serializers.CharField(), required=False)
    selected_range = serializers.DictField(required=False, help_text="lower, upper or both.")
    weightings = serializers.DictField(required=False)

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if bool(attrs.get("selected_values")) == bool(attrs.get("selected_range")):
            raise serializers.ValidationError("Give either selected_values or selected_range.")
        return attrs


class OfferSerializer(serializers.Serializer[Any]):
    places = serializers.IntegerField(min_value=1, max_value=100_000)
    items_each = serializers.IntegerField(min_value=1, max_value=100_000)
    minutes = serializers.IntegerField(min_value=1, max_value=600)
    reward_cents = serializers.IntegerField(min_value=1, max_value=999_999)
    description = serializers.CharField()
    project = serializers.RegexField(publishing.REMOTE_ID, required=False, allow_blank=True)
    filters = FilterSerializer(many=True, required=False, help_text="As Prolific's API takes them.")


class ConfirmedOfferSerializer(OfferSerializer, RepriceSerializer):
    cost_cents = serializers.IntegerField(help_text="As the call for the cost gave it.")


class ProlificStudySerializer(serializers.ModelSerializer[ProlificStudy]):
    class Meta:
        model = ProlificStudy
        fields = ("remote_id", "status", "places", "reward_cents", "followed_at")


class ConnectSerializer(RepriceSerializer):
    remote_id = serializers.CharField()
    items_each = serializers.IntegerField(
        min_value=1, max_value=100_000, default=None, help_text="What the reward is for."
    )


class PlacesSerializer(serializers.Serializer[Any]):
    places = serializers.IntegerField(help_text="The new total.")
    cost_cents = serializers.IntegerField(
        help_text="As the call for the cost gave it for the added ones."
    )


class TransitionSerializer(serializers.Serializer[Any]):
    action = serializers.ChoiceField(list(publishing.TRANSITIONS))


class SubmissionSerializer(serializers.ModelSerializer[Submission]):
    class Meta:
        model = Submission
        exclude = ("study",)


class ApprovalSerializer(serializers.Serializer[Any]):
    submissions = serializers.ListField(
        child=serializers.IntegerField(),
        required=False,
        help_text="By default, all that await review from people who are due the reward.",
    )
    extra_cents = serializers.IntegerField(
        min_value=0, default=0, help_text="How much more than is due each may be paid."
    )
    despite_return = serializers.BooleanField(
        default=False, help_text="Also those who were asked for a return."
    )


class PartSerializer(serializers.Serializer[Any]):
    cents = serializers.IntegerField(help_text="As Prolific's site shows it.")


class ReturnSerializer(serializers.Serializer[Any]):
    reason = serializers.CharField()


class BonusSerializer(serializers.ModelSerializer[Bonus]):
    class Meta:
        model = Bonus
        fields = ("id", "submission", "reason", "cents", "state", "sent_at")


class GiftSerializer(serializers.Serializer[Any]):
    cents = serializers.IntegerField()
    reason = serializers.CharField(max_length=100)
    submissions = serializers.ListField(
        child=serializers.IntegerField(), required=False, help_text="By default, all approved."
    )


class PaymentSerializer(serializers.Serializer[Any]):
    cents = serializers.IntegerField(help_text="The sum of the planned bonuses.")


@extend_schema(tags=["prolific"])
class Call(StudyAPIView):
    read_role = Role.OWNER

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        if request.method not in SAFE_METHODS:
            publishing.require_spender(self.user)

    def record(self) -> Response:
        record = get_object_or_404(ProlificStudy, study=self.study)
        return Response(ProlificStudySerializer(record).data)


@extend_schema(responses=ProlificStudySerializer)
class Record(Call):
    serializer_class = ConnectSerializer

    def get(self, request: Request, slug: str) -> Response:
        """The study on Prolific, as last followed."""
        return self.record()

    def put(self, request: Request, slug: str) -> Response:
        """Follow a study that was made on Prolific's own site."""
        publishing.connect(self.study, user=self.user, **self.validated())
        return self.record()

    @extend_schema(responses={204: None})
    def delete(self, request: Request, slug: str) -> Response:
        """Forget a draft that was never published."""
        publishing.discard_draft(self.study, self.user)
        return Response(status=204)


@extend_schema(
    responses=inline_serializer(
        "Cost",
        {"cost_cents": serializers.IntegerField(), "repriced_cents": serializers.IntegerField()},
    )
)
class Cost(Call):
    serializer_class = OfferSerializer

    def post(self, request: Request, slug: str) -> Response:
        """What Prolific would charge, with fees and VAT, and what past votes would gain."""
        offer = publishing.Offer(**self.validated())
        cents = Prolific(patient=False).cost(offer.reward_cents, offer.places)
        repriced = repricing(self.study, offer.pay_per_vote)
        return Response({"cost_cents": cents, "repriced_cents": repriced.cents})


@extend_schema(responses={202: JobSerializer})
class Publish(Call):
    serializer_class = ConfirmedOfferSerializer

    def post(self, request: Request, slug: str) -> Response:
        """Create and publish the study on Prolific, which locks the funds."""
        sent = self.validated()
        cents, reprice = sent.pop("cost_cents"), sent.pop("reprice")
        offer, site = publishing.Offer(**sent), site_address(request)
        return accepted(work.start_publishing(self.study, offer, cents, reprice, site, self.user))


@extend_schema(responses=ProlificStudySerializer)
class Transition(Call):
    serializer_class = TransitionSerializer

    def post(self, request: Request, slug: str) -> Response:
        """Pause, start or stop recruiting, or call off a scheduled start."""
        publishing.transition(self.study, self.validated()["action"], self.user)
        return self.record()


@extend_schema(responses=ProlificStudySerializer)
class Places(Call):
    serializer_class = PlacesSerializer

    def put(self, request: Request, slug: str) -> Response:
        """Raise the number of places."""
        sent = self.validated()
        publishing.raise_places(self.study, sent["places"], sent["cost_cents"], self.user)
        return self.record()


class Submissions(Call, ListAPIView[Submission]):
    """The submissions, as last followed."""

    serializer_class = SubmissionSerializer

    def get_queryset(self) -> QuerySet[Submission]:
        return self.study.submissions.all()

    @extend_schema(request=None, responses={202: JobSerializer})
    def post(self, request: Request, slug: str) -> Response:
        """Fetch the submissions again, and release the work of those who left."""
        return accepted(work.start_following(self.study, self.user))


@extend_schema(responses={202: JobSerializer})
class Approve(Call):
    serializer_class = ApprovalSerializer

    def post(self, request: Request, slug: str) -> Response:
        """Approve submissions, which pays their reward."""
        sent = self.validated()
        if (ids := sent.pop("submissions", None)) is None:
            ids = [submission.pk for submission in decisions.approvable(self.study)]
        return accepted(work.start_approving(self.study, ids, decisions.Waiver(**sent), self.user))


@extend_schema(responses={204: None})
class RequestReturn(Call):
    serializer_class = ReturnSerializer

    def post(self, request: Request, slug: str, pk: int) -> Response:
        """Ask a participant to return their submission. They are asked once."""
        submission = get_object_or_404(self.study.submissions, pk=pk)
        decisions.request_return(submission, self.validated()["reason"], self.user)
        return Response(status=204)


@extend_schema(responses={204: None})
class PartPaid(Call):
    serializer_class = PartSerializer

    def put(self, request: Request, slug: str, pk: int) -> Response:
        """Say how much a partial approval paid, which Prolific's API does not tell."""
        submission = get_object_or_404(self.study.submissions, pk=pk)
        decisions.note_part_paid(submission, self.validated()["cents"], self.user)
        return Response(status=204)


class Bonuses(Call, ListAPIView[Bonus]):
    """Every bonus, with how far it has got."""

    serializer_class = BonusSerializer

    def get_queryset(self) -> QuerySet[Bonus]:
        return bonuses.bonuses_of(self.study)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, slug: str) -> Response:
        """Discard the bonuses that are not sent yet."""
        bonuses.discard_planned(self.study, self.user)
        return Response(status=204)


@extend_schema(responses={204: None})
class PlanGift(Call):
    serializer_class = GiftSerializer

    def post(self, request: Request, slug: str) -> Response:
        """Plan a bonus of one size. Pays nothing yet."""
        sent = self.validated()
        ids = sent.get("submissions")
        bonuses.plan_gift(self.study, ids, sent["cents"], sent["reason"], self.user)
        return Response(status=204)


@extend_schema(request=None, responses={204: None})
class PlanOwed(Call):
    def post(self, request: Request, slug: str) -> Response:
        """Plan bonuses for earnings that no reward covers. Pays nothing yet."""
        bonuses.plan_owed(self.study, self.user)
        return Response(status=204)


@extend_schema(request=None, responses={204: None})
class DeclareUnpaid(Call):
    def post(self, request: Request, slug: str) -> Response:
        """Plan again the bonuses that Prolific has not listed an hour after they were sent."""
        bonuses.declare_unpaid(self.study, self.user)
        return Response(status=204)


@extend_schema(responses={202: JobSerializer})
class Pay(Call):
    serializer_class = PaymentSerializer

    def post(self, request: Request, slug: str) -> Response:
        """Pay the planned bonuses."""
        return accepted(work.start_paying(self.study, self.validated()["cents"], self.user))
