"""The reviewer's queue, and the page on which one item is settled."""

from typing import Any

from django import forms
from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from analysis.errors import InputError
from annotation.access import signed_in, study_for, study_view
from annotation.crowd.quality import review
from annotation.crowd.quality.checks import check_from_item, remove_check
from annotation.design.forms import answer_fields
from annotation.models import Adjudication, Item, Lease, Role, Study
from annotation.pages.helpers import errors_to, page_of
from annotation.pages.older import Facts, check_shown


class DecisionForm(forms.Form):
    """The task's questions, and a note."""

    def __init__(self, item: Item, *args: Any) -> None:
        super().__init__(*args)
        self.questions = answer_fields(item.study.task_type, item.label or {})
        self.fields |= {f"answer-{name}": field for name, field in self.questions.items()}
        note = Adjudication.objects.filter(item=item).values_list("note", flat=True).first()
        self.fields["note"] = forms.CharField(
            max_length=2000, required=False, initial=note, widget=forms.Textarea({"rows": 1})
        )

    def answer(self) -> dict[str, Any]:
        return {name: self.cleaned_data[f"answer-{name}"] for name in self.questions}


@study_view(Role.RESEARCHER)
def queue(request: HttpRequest, study: Study) -> HttpResponse:
    context = {
        "study": study,
        "page": page_of(request, review.to_review(study)),
        "settled": study.items.filter(status=Item.Status.ADJUDICATED).count(),
    }
    return render(request, "crowd/review.html", context)


@study_view(Role.RESEARCHER)
def item(request: HttpRequest, study: Study, pk: int) -> HttpResponse:
    found = get_object_or_404(study.items.exclude(kind=Item.Kind.QUESTION), pk=pk)
    action = request.POST.get("action", "")
    form = DecisionForm(found, request.POST if action in ("decide", "check") else None)
    if action and (not form.is_bound or form.is_valid()):
        with errors_to(form if form.is_bound else request):
            _act(request, found, action, form)
            following = review.to_review(study).filter(pk__gt=pk).first()
            if action in ("check", "undo"):
                return redirect("review-item", study.slug, pk)
            if following:
                return redirect("review-item", study.slug, following.pk)
            return redirect("review", study.slug)
    choices = {repr(vote.answer): vote for vote in found.votes.order_by("-pk") if vote.counted}
    context = {
        "study": study,
        "item": found,
        "form": form,
        "facts": _facts(found),
        "choices": list(choices.values()),
        "reports": found.leases.filter(state=Lease.State.BROKEN),
        "left": review.to_review(study).count(),
    }
    return render(request, "crowd/review_item.html", context)


def _facts(item: Item) -> Facts:
    decision = Adjudication.objects.filter(item=item).first()
    words = "none"
    if decision:
        label = "; ".join(item.study.task_type.in_words(decision.label))
        words = f"{decision.reviewer or 'A reviewer'}: {label}"
        words += f" ({' '.join(decision.note.split())})" if decision.note else ""
    asked = "sent to people" if item.target else "not sent to people"
    return {
        "The decision": words,
        "The list of votes": [review.basis_of(item)],
        "The item": "set aside" if item.kind == Item.Kind.SET_ASIDE else asked,
    }


@transaction.atomic
def _act(request: HttpRequest, found: Item, action: str, form: DecisionForm) -> None:
    user = signed_in(request)
    if action in ("check", "aside", "keep", "remove"):
        study_for(user, found.study.slug, Role.OWNER)
    # Locked, so that no vote arrives between the check and the decision.
    check_shown(request, _facts(found.study.items.select_for_update(no_key=True).get(pk=found.pk)))
    if action == "decide":
        review.adjudicate(found, form.answer(), user, form.cleaned_data["note"])
    elif action == "check":
        added = check_from_item(found, form.answer(), user)
        messages.info(request, f"A copy of this item is {'now' if added else 'already'} a check.")
    elif action == "undo":
        review.undo_adjudication(found, user)
    elif action == "remove":
        remove_check(get_object_or_404(found.study.items, pk=found.pk, kind=Item.Kind.CHECK), user)
        messages.success(request, "The check is removed. Answers to it count against nobody.")
    elif action in ("aside", "keep"):
        review.set_aside(found, action == "aside", user)
    else:
        vote = get_object_or_404(found.votes, pk=action[:15] if action.isdecimal() else 0)
        note = form.fields["note"]
        try:
            text = note.clean(request.POST.get("note", note.initial))
        except forms.ValidationError as error:
            raise InputError(f"Note: {error.messages[0]}") from error
        review.adjudicate(found, vote.answer, user, text)
