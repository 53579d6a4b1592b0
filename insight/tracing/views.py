from django.conf import settings
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from insight.accounts.permissions import researcher_of, task_named
from insight.reports.models import Message, Sending
from insight.tracing.alerts import sentence_of
from insight.tracing.contents import contents_of, has_expired
from insight.tracing.models import Alert, Span
from insight.tracing.totals import WEEKS, mondays, paces, totals
from insight.tracing.waterfall import Waterfall, calls_like

ROWS_A_PAGE, CALLS_A_PAGE, ALERTS_A_PAGE = 150, 50, 8
ORDERS = {"slowest": ["-seconds", "pk"], "failed": ["-error", "pk"]}


def trace(request: HttpRequest, task_id: str) -> HttpResponse:
    task = task_named(request, task_id, "act", workflow=None)
    waterfall = Waterfall(task)
    page = Paginator(waterfall.rows, ROWS_A_PAGE).get_page(request.GET.get("page"))
    return render(request, "tracing/trace.html", {"task": task, "waterfall": waterfall, "page": page})


def calls(request: HttpRequest, task_id: str, span_id: int) -> HttpResponse:
    first = _span(request, task_id, span_id)
    ordered = calls_like(first).order_by(*ORDERS.get(request.GET.get("order", ""), ["pk"]))
    page = Paginator(ordered, CALLS_A_PAGE).get_page(request.GET.get("page"))
    return render(request, "tracing/calls.html", {"task": first.task, "first": first, "page": page})


def span_page(request: HttpRequest, task_id: str, span_id: int) -> HttpResponse:
    span = _span(request, task_id, span_id)
    given, returned = contents_of(span)
    context = {"task": span.task, "span": span, "given": given, "returned": returned, "expired": has_expired(span.task)}
    return render(request, "tracing/span.html", context)


def totals_page(request: HttpRequest) -> HttpResponse:
    researcher_of(request)
    page = Paginator(Alert.objects.select_related("task"), ALERTS_A_PAGE).get_page(request.GET.get("page"))
    unsent = Message.objects.filter(task=None, status__in=[Sending.FAILED, Sending.UNKNOWN], due__gte=mondays()[1])
    context = {
        "page": page,
        "alerts": [(alert, sentence_of(alert)) for alert in page],
        "feishu": bool(settings.DELIVERY.feishu_webhook),
        "unsent": unsent.reverse()[:ALERTS_A_PAGE],
        "paces": paces(),
        "week_count": WEEKS,
    }
    return render(request, "tracing/totals.html", context | totals())


def _span(request: HttpRequest, task_id: str, span_id: int) -> Span:
    return get_object_or_404(task_named(request, task_id, "act", workflow=None).spans.all(), pk=span_id)
