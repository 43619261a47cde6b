"""A user's own password and API tokens."""

from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.contrib.auth.decorators import login_required
from django.contrib.auth.forms import PasswordChangeForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST

from annotation.access import signed_in
from annotation.actions.api_tokens import create_api_token, revoke_api_token
from annotation.pages.forms import PASSWORD_HELP, TokenForm


@never_cache
@sensitive_post_parameters()
@login_required
def account(request: HttpRequest) -> HttpResponse:
    user, sent = signed_in(request), request.POST.get("form")
    password_form = PasswordChangeForm(user, request.POST if sent == "password" else None)
    password_form.fields["old_password"].widget.attrs.pop("autofocus")
    password_form.fields["new_password1"].help_text = PASSWORD_HELP
    if password_form.is_valid():
        update_session_auth_hash(request, password_form.save())
        messages.success(request, "Your password is changed.")
        return redirect("account")
    token_form, token = TokenForm(request.POST if sent == "token" else None), None
    if token_form.is_valid():
        token, token_form = create_api_token(user, token_form.cleaned_data["name"]), TokenForm()
    context = {
        "password_form": password_form,
        "token_form": token_form,
        "new_token": token,
        "tokens": user.api_tokens.order_by("pk"),
    }
    return render(request, "accounts/account.html", context)


@require_POST
@login_required
def revoke_token(request: HttpRequest, pk: int) -> HttpResponse:
    revoke_api_token(get_object_or_404(signed_in(request).api_tokens, pk=pk))
    messages.success(request, "The token is revoked.")
    return redirect("account")
