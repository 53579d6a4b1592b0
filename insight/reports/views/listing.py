"""The archive of delivered reports."""

from django import forms
from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from insight.accounts.models import User
from insight.accounts.permissions import tasks_for, user_of
from insight.language import page_language
from insight.reports.delivery.outbox import stuck
from insight.reports.explorer import search_terms
from insight.reports.models import ArchivedReport, Link, Standing
from insight.workflow.models import DELIVERED
from tools.marketplaces import MARKETPLACES

REPORTS_A_PAGE = 20


class Search(forms.Form):
    q = forms.CharField(required=False, max_length=200)
    marketplace = forms.ChoiceField(required=False, choices=[(code, code) for code in sorted(MARKETPLACES)])


def readable(user: User) -> QuerySet[ArchivedReport]:
    reports = ArchivedReport.objects.filter(task__in=tasks_for(user, "read").filter(state=DELIVERED, withdrawn=None))
    return reports.order_by("-created")


def reports(request: HttpRequest) -> HttpResponse:
    user, search = user_of(request), Search(request.GET)
    page = Paginator(_found(readable(user), search).values_list("pk"), REPORTS_A_PAGE).get_page(request.GET.get("page"))
    listed = ArchivedReport.objects.filter(pk__in=[key for (key,) in page]).order_by("-created")
    context = {
        "search": search,
        "page": page,
        "listed": [(r, r.summaries[page_language()]) for r in listed.select_related("task__owner").defer("words")],
        "marketplaces": sorted(MARKETPLACES),
        "held": user.oversees and Link.objects.filter(standing=Standing.HELD, task__state=DELIVERED).count(),
        "stuck": user.oversees and stuck().count(),
    }
    return render(request, "reports/list.html", context)


def _found(reports: QuerySet[ArchivedReport], search: Search) -> QuerySet[ArchivedReport]:
    if not search.is_valid():
        return reports.none()
    for term in search_terms(search.cleaned_data["q"]):
        reports = reports.filter(words__contains=term)
    marketplace = search.cleaned_data["marketplace"]
    return reports.filter(marketplace=marketplace) if marketplace else reports
