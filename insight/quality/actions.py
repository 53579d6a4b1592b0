"""The admin's bulk actions. Each works on kinds of fault, on bad cases and on tickets alike."""

from collections.abc import Callable
from typing import Any

from django.contrib import admin, messages
from django.db.models import Max, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.html import format_html
from django.utils.text import format_lazy
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from insight.accounts.permissions import user_of
from insight.levers.changes import eval_case_add
from insight.quality import triage
from insight.quality.models import BadCase, Fault, FaultGroup, Source, Ticket
from insight.quality.sorting import sort_cases
from tools.errors import InsightError

Action = Callable[[Any, HttpRequest, QuerySet[Any]], HttpResponse | None]


def _classing(fault: Fault) -> Action:
    def action(page: Any, request: HttpRequest, chosen: QuerySet[Any]) -> None:
        classify = triage.cases_classify if chosen.model is BadCase else triage.groups_classify
        classify(ids := _ids(chosen), fault=fault, user=user_of(request))
        messages.success(request, gettext("Given class %(fault)s: %(count)d.") % {"fault": fault, "count": len(ids)})

    action.__name__ = f"class_{fault.lower()}"
    return admin.action(action, description=format_lazy("{} {}: {}", _("Class"), fault, fault.label))


CLASSING = [_classing(fault) for fault in Fault]


@admin.action(description=_("Open a ticket"))
def ticket(page: Any, request: HttpRequest, chosen: QuerySet[Any]) -> HttpResponse | None:
    tickets = triage.tickets_open(_group_ids(chosen), user=user_of(request))
    messages.success(request, gettext("Tickets open: %(count)d.") % {"count": len(tickets)})
    return redirect("admin:quality_ticket_change", tickets[0].pk) if len(tickets) == 1 else None


@admin.action(description=_("Close the kind of fault"))
def close(page: Any, request: HttpRequest, chosen: QuerySet[Any]) -> None:
    triage.groups_close(ids := _group_ids(chosen))
    messages.success(request, gettext("Kinds closed: %(count)d. One that recurs will reopen.") % {"count": len(ids)})


@admin.action(description=_("Reopen the kind of fault"))
def reopen(page: Any, request: HttpRequest, chosen: QuerySet[Any]) -> None:
    triage.groups_reopen(ids := _group_ids(chosen))
    messages.success(request, gettext("Kinds open: %(count)d.") % {"count": len(ids)})


@admin.action(description=_("Merge into one kind"))
def merge(page: Any, request: HttpRequest, chosen: QuerySet[Any]) -> None:
    try:
        triage.groups_merge(_ids(chosen))
        messages.success(request, gettext("They are one kind now."))
    except InsightError as error:
        messages.error(request, str(error))


@admin.action(description=_("Split off as a new kind"))
def split(page: Any, request: HttpRequest, chosen: QuerySet[Any]) -> None:
    ids = _ids(chosen)
    sort_cases()
    triage.cases_split(ids)
    messages.success(request, gettext("They are one kind now."))


@admin.action(description=_("Add to the eval set"))
def add_to_eval_set(page: Any, request: HttpRequest, chosen: QuerySet[Any]) -> None:
    """Of a kind, its latest case."""
    ids = _ids(chosen)
    if chosen.model is FaultGroup:
        latest = BadCase.objects.filter(group__in=ids).values("group").annotate(last=Max("pk"))
        ids = [row["last"] for row in latest]
    for case in BadCase.objects.filter(pk__in=ids).defer("failed_output"):
        _add_case(request, case)


def eval_case_address(case: BadCase) -> str:
    return reverse("levers:levers", query={"kind": "case", "bad_case": case.pk})


def _add_case(request: HttpRequest, case: BadCase) -> None:
    name = gettext("Bad case %(number)d") % {"number": case.pk}
    wanted = {"ticket": Ticket.objects.filter(group=case.group_id).values_list("pk", flat=True).first()}
    if case.source == Source.LOW_SCORE and case.pack:
        wanted["least_score"] = case.pack["brief"]["thresholds"]["score"]
    try:
        eval_case_add(case, user=user_of(request), **wanted)
        messages.success(request, gettext("%(name)s is in the eval set.") % {"name": name})
    except InsightError as error:
        messages.warning(request, format_html('<a href="{}">{}</a>: {}', eval_case_address(case), name, error))


def _ids(chosen: QuerySet[Any]) -> list[int]:
    """Read first, since an action may take its rows out of the filter that chose them."""
    return list(chosen.values_list("pk", flat=True))


def _group_ids(chosen: QuerySet[Any]) -> list[int]:
    if chosen.model is FaultGroup:
        return _ids(chosen)
    rows = chosen.model.objects.filter(pk__in=_ids(chosen))
    if rows.filter(group=None).exists():
        sort_cases()
    return list(set(rows.exclude(group=None).values_list("group", flat=True)))
