"""The pages of a study's team, its log, and its archiving and deletion."""

from django import forms
from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.forms import UserCreationForm
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from annotation.access import has_role, signed_in, study_view
from annotation.models import Membership, Role, Study
from annotation.pages.forms import PASSWORD_HELP
from annotation.pages.helpers import errors_to, page_of, site_address
from annotation.pages.older import Facts, check_shown
from annotation.team import members
from annotation.team.work import set_archived, start_deleting


class InviteForm(forms.Form):
    note = forms.CharField(label="Who it is for", max_length=100, required=False)
    role = forms.ChoiceField(choices=Role.choices, initial=Role.RESEARCHER)


@never_cache
@study_view(Role.OWNER)
def team(request: HttpRequest, study: Study) -> HttpResponse:
    form, link = InviteForm(request.POST or None), ""
    if form.is_valid():
        path = members.invite(study, user=signed_in(request), **form.cleaned_data)
        form, link = InviteForm(), site_address(request) + path
    context = {
        "study": study,
        "form": form,
        "link": link,
        "roles": Role.choices,
        "memberships": [
            (one, _member_facts(one))
            for one in study.memberships.select_related("user").order_by("pk")
        ],
        "invites": study.invites.order_by("pk"),
    }
    return render(request, "team/team.html", context)


def _member_facts(membership: Membership) -> Facts:
    return {f"The role of {membership.user}": membership.role}


@require_POST
@study_view(Role.OWNER)
def member(request: HttpRequest, study: Study, pk: int) -> HttpResponse:
    membership, role = get_object_or_404(study.memberships, pk=pk), request.POST.get("role")
    if (leaves := "remove" in request.POST) or role in Role.values:
        with errors_to(request):
            check_shown(request, _member_facts(membership))
            if ended := members.set_role(membership, None if leaves else role, signed_in(request)):
                messages.warning(request, members.ended_in_words(ended, membership.user))
    still_owner = has_role(study, request.user, Role.OWNER)
    return redirect("team", study.slug) if still_owner else redirect("studies")


@require_POST
@study_view(Role.OWNER)
def revoke(request: HttpRequest, study: Study, pk: int) -> HttpResponse:
    members.revoke_invite(get_object_or_404(study.invites, pk=pk), signed_in(request))
    return redirect("team", study.slug)


@never_cache
def invitation(request: HttpRequest, token: str) -> HttpResponse:
    """The one way to an account, besides a site admin's making it."""
    invite = members.find_invite(token)
    if invite is None:
        return render(request, "team/invitation.html", status=404)
    known = request.user if isinstance(request.user, User) else None
    form: UserCreationForm[User] = UserCreationForm(request.POST or None)
    form.fields["username"].help_text = form.fields["password2"].help_text = ""
    form.fields["password1"].help_text = PASSWORD_HELP
    if request.method == "POST" and (known or form.is_valid()):
        with errors_to(request):
            user = known or form.save(commit=False)
            members.accept(invite, user)
            login(request, user, "django.contrib.auth.backends.ModelBackend")
            return redirect("studies") if invite.role == Role.ANNOTATOR else redirect(invite.study)
    return render(request, "team/invitation.html", {"invite": invite, "form": form})


@study_view(Role.OWNER)
def log(request: HttpRequest, study: Study) -> HttpResponse:
    page = page_of(request, study.events.order_by("-pk"), 100)
    return render(request, "team/log.html", {"study": study, "page": page})


@study_view(Role.OWNER)
def archive(request: HttpRequest, study: Study) -> HttpResponse:
    user, action = signed_in(request), request.POST.get("action")
    facts = {"The study": "archived" if study.archived_at else study.status}
    if action in ("archive", "restore", "delete"):
        with errors_to(request):
            check_shown(request, facts)
            if action == "delete":
                return redirect("job", start_deleting(study, request.POST.get("name", ""), user).pk)
            set_archived(study, action == "archive", user)
            return redirect(study)
    return render(request, "team/archive.html", {"study": study, "facts": facts})
