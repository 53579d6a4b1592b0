"""Signing in, and passwords."""

import logging
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from typing import Any

from axes.utils import reset as forget_failures
from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login, views
from django.contrib.auth.decorators import login_not_required
from django.core.cache import cache
from django.db import connection
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse_lazy
from django.utils import translation
from django.utils.translation import gettext as _

from insight.accounts.forms import ChangePasswordForm, NewPasswordForm, ResetForm
from insight.accounts.links import SignInTokens, mail_is_sent, password_link, password_link_send
from insight.accounts.models import User

SECONDS_BETWEEN_RESETS = 300

logger = logging.getLogger(__name__)
resets = ThreadPoolExecutor(1, "resets")


class SignIn(views.LoginView):
    redirect_authenticated_user = True

    def get_context_data(self, **given: Any) -> dict[str, Any]:
        return super().get_context_data(company=bool(settings.OIDC), **given)


@login_not_required
def sign_in_by_link(request: HttpRequest, user_id: int, token: str) -> HttpResponse:
    user = User.objects.filter(pk=user_id, is_active=True).first()
    if SignInTokens().check_token(user, token):
        login(request, user, settings.PASSWORD_BACKEND)
    elif not request.user.is_authenticated:
        messages.error(request, _("That link was already used or has expired. Start the server again for a new one."))
    return redirect("tasks")


@login_not_required
def password_reset(request: HttpRequest) -> HttpResponse:
    """The page, and the time that it takes, are the same whether or not the address has an account."""
    if (form := ResetForm(request.POST or None)).is_valid():
        resets.submit(_reset, request, form.cleaned_data["email"], translation.get_language())
    return render(request, "registration/reset.html", {"form": form, "mail": mail_is_sent()})


def _reset(request: HttpRequest, email: str, language: str | None) -> None:
    try:
        with closing(connection), translation.override(language):
            for user in User.objects.filter(email__iexact=email, is_active=True):
                if user.has_usable_password() and cache.add(f"reset:{user.pk}", True, SECONDS_BETWEEN_RESETS):
                    password_link_send(user, password_link(request, user))
    except Exception:
        logger.exception("A password reset failed.")


class PasswordSet(views.PasswordResetConfirmView):
    form_class = NewPasswordForm
    template_name = "registration/set.html"
    success_url = reverse_lazy("tasks")
    post_reset_login = True
    post_reset_login_backend = settings.PASSWORD_BACKEND

    def get_user(self, uidb64: str) -> Any:
        user = super().get_user(uidb64)
        return user if user and user.is_active else None

    def form_valid(self, form: Any) -> HttpResponse:
        forget_failures(username=form.user.username)
        return super().form_valid(form)


class PasswordChange(views.PasswordChangeView):
    form_class = ChangePasswordForm
    template_name = "registration/change.html"
    success_url = reverse_lazy("account")

    def form_valid(self, form: Any) -> HttpResponse:
        messages.success(self.request, _("Your password is changed, and your other browsers are signed out."))
        return super().form_valid(form)
