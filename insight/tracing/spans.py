"""Recording spans. The current one is a context variable, so a thread that copies its context has the right parent."""

import logging
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from datetime import timedelta
from typing import Any

from django.db.models import Sum
from django.utils import timezone

from insight.memory.rules import past_keeping
from insight.tracing.excerpts import storable
from insight.tracing.limits import limit_of
from insight.tracing.models import CALLS, Exchange, Span
from insight.workflow.models import Step
from insight.workflow.outages import patiently

LONGEST_ERROR = 1000

logger = logging.getLogger(__name__)
_current: ContextVar[Span | None] = ContextVar("span", default=None)


def span(task_id: str, kind: str, name: str) -> AbstractContextManager[Span]:
    return timing(open_span(task_id, kind, name))


@contextmanager
def step_span(step: Step) -> Iterator[Span]:
    again = step.spans.exists()
    with timing(open_span(step.task_id, "step", str(step), step_id=step.pk, retries=int(again))) as row:
        yield row
        row.limit = limit_of(step, row)


def open_span(task_id: str, kind: str, name: str, **fields: Any) -> Span:
    if (parent := _current.get()) and parent.task_id == task_id:
        fields = {"parent": parent, "step_id": parent.step_id, "agent": parent.agent} | fields
    if kind == "agent":
        fields["agent"] = name
    return Span.objects.create(task_id=task_id, kind=kind, name=name[:120], **fields)


@contextmanager
def timing(row: Span) -> Iterator[Span]:
    token, began = _current.set(row), time.perf_counter()
    try:
        yield row
    except Exception as error:
        row.error = storable(f"{type(error).__name__}: {error}", LONGEST_ERROR)
        raise
    finally:
        _current.reset(token)
        row.seconds, row.ended = time.perf_counter() - began, timezone.now()
        patiently(lambda: row.save(force_update=True))
        _log(row)


def _log(row: Span) -> None:
    """An error's words can quote a model, so only its type is logged."""
    if row.kind == "step" or (row.error and row.kind in CALLS):
        about = {"task": row.task_id, "span": row.pk, "seconds": round(row.seconds or 0, 3)}
        error = row.error.partition(":")[0] or None
        logger.info("%s %s", row, "failed" if error else "ended", extra=about | {"error": error})


def cost_of(task_id: str) -> float:
    return Span.objects.filter(task=task_id).aggregate(yuan=Sum("cost"))["yuan"] or 0.0


def costs_of(task_ids: list[str]) -> dict[str, float]:
    """In one query. A task that has paid nothing is left out."""
    return dict(Span.objects.filter(task__in=task_ids, cost__gt=0).order_by().values_list("task").annotate(Sum("cost")))


def record_cost(task_id: str, name: str, *, yuan: float, seconds: float) -> None:
    """Of the service call under way, or else of a job that has just ended. `name` begins with the provider's."""
    if (call := _current.get()) and call.kind == "service":
        call.cost += yuan
        patiently(lambda: call.save(update_fields=["cost"]))
        return
    now = timezone.now()
    times = {"started": now - timedelta(seconds=seconds), "ended": now, "seconds": seconds}
    patiently(lambda: open_span(task_id, "service", name, provider=name.partition(" ")[0], cost=yuan, **times))


def expire_exchanges() -> None:
    Exchange.objects.filter(span__task__in=past_keeping()).delete()
