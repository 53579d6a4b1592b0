"""Finished spans, from the database to an OpenTelemetry collector. No step waits for this, or knows of it."""

from contextlib import ExitStack
from datetime import timedelta

from django.conf import settings
from django.core.cache import cache
from django.db.models import F
from django.utils import timezone
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk.resources import Resource
from opentelemetry.sdk.trace import ReadableSpan
from opentelemetry.sdk.trace.export import SpanExportResult
from opentelemetry.trace import SpanContext, SpanKind, Status, StatusCode, TraceFlags

from insight.tracing.models import CALLS, Span

BATCH, MOST_BATCHES = 500, 10
TIMEOUT = 5  # seconds for a batch
OLDEST = timedelta(days=7)
TURN = "exporting-spans"
RESOURCE = Resource({"service.name": "consumer-insight"})


def spans_export() -> None:
    """One process at a time. What a collector did not take stays for the next call."""
    if not cache.add(TURN, True, 2 * MOST_BATCHES * TIMEOUT):
        return
    with ExitStack() as stack:
        stack.callback(cache.delete, TURN)
        exporter = OTLPSpanExporter(settings.TRACING.otlp_url, timeout=TIMEOUT)
        stack.callback(exporter.shutdown)
        for _ in range(MOST_BATCHES):
            if not _export_batch(exporter):
                break


def _export_batch(exporter: OTLPSpanExporter) -> bool:
    due = Span.objects.filter(exported=False, ended__isnull=False, started__gte=timezone.now() - OLDEST)
    batch = list(due.annotate(trace_id=F("task__trace_id")).order_by("started")[:BATCH])
    if not batch or exporter.export([_readable(span, span.trace_id) for span in batch]) != SpanExportResult.SUCCESS:
        return False
    return bool(Span.objects.filter(pk__in=[span.pk for span in batch]).update(exported=True))


def _readable(span: Span, trace_id: str) -> ReadableSpan:
    """With no input or output, and of an error only its type."""

    def context(span_id: int) -> SpanContext:
        return SpanContext(int(trace_id, 16), span_id, is_remote=False, trace_flags=TraceFlags(TraceFlags.SAMPLED))

    start = round(span.started.timestamp() * 1e9)
    return ReadableSpan(
        name=span.name,
        context=context(span.pk),
        parent=context(span.parent_id) if span.parent_id else None,
        resource=RESOURCE,
        attributes={name: value for name, value in _attributes(span).items() if value},
        kind=SpanKind.CLIENT if span.kind in CALLS else SpanKind.INTERNAL,
        status=Status(StatusCode.ERROR, span.error.partition(":")[0]) if span.error else Status(),
        start_time=start,
        end_time=start + round((span.seconds or 0) * 1e9),
    )


def _attributes(span: Span) -> dict[str, str | float]:
    return {
        "insight.task": span.task_id,
        "insight.kind": span.kind,
        "insight.agent": span.agent,
        "insight.provider": span.provider,
        "insight.retries": span.retries,
        "insight.cost_yuan": span.cost,
        "gen_ai.usage.input_tokens": span.input_tokens,
        "gen_ai.usage.output_tokens": span.output_tokens,
    }
