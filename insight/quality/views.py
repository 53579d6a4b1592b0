"""The summary of bad cases, for researchers."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.http import require_POST, require_safe

from insight.accounts.permissions import researcher_of
from insight.quality.models import BadCase, Fault, FaultGroup, Round, Ticket
from insight.quality.overview import WEEK, counted, plots, to_triage
from insight.quality.sorting import sort_cases
from tools.errors import InsightError

FIRST = 5
TICKETS_SHOWN = 10
KINDS_A_PAGE = 20


@require_safe
def summary(request: HttpRequest) -> HttpResponse:
    researcher_of(request)
    groups = FaultGroup.objects.select_related("ticket")
    waiting, page = (
        groups.filter(to_triage()),
        Paginator(counted(groups), KINDS_A_PAGE).get_page(request.GET.get("page")),
    )
    by_kind = plots(BadCase.objects.filter(group__in=[group.pk for group in page]), "group")
    by_class = plots(BadCase.objects.filter(group__in=FaultGroup.objects.all()), "group__fault")  # by the index
    tickets = Ticket.objects.filter(group__closed=None).select_related("group", "owner")
    context = {
        "recent": BadCase.objects.filter(created__gt=timezone.now() - WEEK).count(),
        "unsorted": BadCase.objects.filter(group=None).count(),
        "waiting": waiting.count(),
        "first": counted(waiting)[:FIRST],
        "tickets": tickets[:TICKETS_SHOWN],
        "ticket_count": tickets.count(),
        "classes": [(fault, by_class.get(fault)) for fault in Fault],
        "page": page,
        "kinds": [(group, by_kind.get(group.pk)) for group in page],
        "round": Round.objects.filter(name__startswith="classes").order_by("started").last(),
    }
    return render(request, "quality/summary.html", context)


@require_POST
def sort(request: HttpRequest) -> HttpResponse:
    researcher_of(request)
    try:
        sort_cases()
    except InsightError as error:
        messages.error(request, str(error))
    return redirect("quality:summary")
