"""The Set-up pages, for researchers and administrators."""

from typing import Any

from django.contrib import messages
from django.contrib.admin.models import ADDITION, CHANGE, LogEntry
from django.core.paginator import Paginator
from django.db.models import Exists, OuterRef, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from insight.accounts.forms import NewPersonForm, PersonForm
from insight.accounts.links import password_link, password_link_send
from insight.accounts.models import User
from insight.accounts.permissions import people_for, researcher_of, user_of
from insight.accounts.quotas import spend_of, studies_of, with_usage
from insight.checkup import checkup

PEOPLE_A_PAGE = 50


@never_cache
def setup(request: HttpRequest) -> HttpResponse:
    form = NewPersonForm(request.POST or None, by=researcher_of(request))
    if not form.is_valid():
        return _render_setup(request, form=form)
    form.instance.set_unusable_password()
    added = form.save()
    _log(request, added, ADDITION, f"Added as {added.role}.")
    return _render_link(request, added)


def checks(request: HttpRequest) -> HttpResponse:
    """Only on a POST, since a check may cost a little."""
    researcher_of(request)
    return render(request, "accounts/checks.html", {"results": list(checkup()) if request.method == "POST" else []})


def person(request: HttpRequest, user_id: int) -> HttpResponse:
    shown = _person(request, user_id)
    context = {"person": shown, "started": studies_of(shown), "spend": spend_of(shown)}
    form = PersonForm(request.POST or None, instance=shown, by=user_of(request))
    if not form.is_valid():
        return render(request, "accounts/person.html", context | {"form": form})
    if form.has_changed():
        form.save()
        _log(request, shown, CHANGE, "; ".join(f"{name}: {form.cleaned_data[name]}" for name in form.changed_data))
    messages.success(request, _("The account of %(name)s is saved.") % {"name": shown.username})
    return redirect("setup")


@require_POST
@never_cache
def person_link(request: HttpRequest, user_id: int) -> HttpResponse:
    shown = _person(request, user_id, is_active=True)
    _log(request, shown, CHANGE, "Made a link to set the password.")
    return _render_link(request, shown)


def _person(request: HttpRequest, user_id: int, **conditions: Any) -> User:
    return get_object_or_404(people_for(researcher_of(request)), pk=user_id, **conditions)


def _render_setup(request: HttpRequest, form: NewPersonForm) -> HttpResponse:
    query = request.GET.get("q", "").replace("\0", "").strip()
    people = with_usage(User.objects.filter(Q(username__icontains=query) | Q(email__icontains=query)))
    changeable = Exists(people_for(user_of(request)).filter(pk=OuterRef("pk")))
    listed = people.annotate(changeable=changeable).order_by("-is_active", "username")
    page = Paginator(listed, PEOPLE_A_PAGE).get_page(request.GET.get("page"))
    return render(request, "accounts/setup.html", {"form": form, "page": page, "query": query})


def _render_link(request: HttpRequest, shown: User) -> HttpResponse:
    link = password_link(request, shown)
    context = {"person": shown, "link": link, "sent": password_link_send(shown, link)}
    return render(request, "accounts/link.html", context)


def _log(request: HttpRequest, changed: User, action: int, message: str) -> None:
    """It shows in the account's history in the admin."""
    LogEntry.objects.log_actions(user_of(request).pk, User.objects.filter(pk=changed.pk), action, message)
