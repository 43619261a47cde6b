"""The site admin's page of accounts."""

from django.contrib.auth.decorators import login_required
from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache

from annotation.access import signed_in
from annotation.models import Event
from annotation.pages.helpers import errors_to, page_of, site_address
from annotation.team import accounts


@never_cache
@login_required
def people(request: HttpRequest) -> HttpResponse:
    """A study's owner may not reset a password: it would open the member's other studies."""
    admin, action = signed_in(request), request.POST.get("action", "")
    if not admin.is_superuser:
        raise PermissionDenied("This page is for the site’s admins.")
    context: dict[str, object] = {}
    if action:
        account = get_object_or_404(User, username=request.POST.get("account"))
        granted = action.startswith("+")
        if action == "reset":
            link = site_address(request) + accounts.reset_path(account, admin)
            context = {"link": link, "link_for": account}
        else:
            with errors_to(request):
                if action[1:] in accounts.RIGHTS:
                    accounts.set_right(account, action[1:], granted, admin)
                elif action[1:] == "active":
                    accounts.set_active(account, granted, admin)
            return redirect("people")
    page = page_of(request, User.objects.prefetch_related("user_permissions").order_by("username"))
    context |= {
        "page": page,
        "accounts": [(one, {p.codename for p in one.user_permissions.all()}) for one in page],
        "rights": accounts.RIGHTS,
        "events": Event.objects.filter(study=None).order_by("-pk")[:100],
    }
    return render(request, "team/people.html", context)
