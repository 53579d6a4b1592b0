"""A task's spans as rows. The database sums like calls into one row, so thousands of them cost the page little."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from django.db.models import Case, Max, Min, Prefetch, QuerySet, When
from django.db.models.functions import Coalesce
from django.utils import timezone

from insight.tracing.models import CALLS, Span
from insight.tracing.sums import SUMS, Sums
from insight.tracing.timeline import Timeline, interval_of, is_running
from insight.workflow.declaration import Gate
from insight.workflow.models import Status, Task

THINNEST = 0.4  # per cent of the width
ALIKE = Case(When(kind="service", then="provider"), default="name")  # a service's routes can hold ids


@dataclass
class Row:
    kind: str
    name: str
    started: datetime
    ended: datetime
    span_id: int | None = None  # of the first, if it stands for several
    count: int = 1
    sums: Sums = field(default_factory=Sums)  # with those of the rows below it
    state: str = ""  # running, lost, failed or slow
    depth: int = 0
    left: float = 0
    width: float = 0

    @property
    def seconds(self) -> float:
        return (self.ended - self.started).total_seconds()


class Waterfall:
    def __init__(self, task: Task) -> None:
        self._under: dict[int | None, list[Row]] = defaultdict(list)
        labels = step_labels(task)
        for span in task.spans.exclude(kind__in=CALLS).prefetch_related(Prefetch("step", task.steps.defer("pack"))):
            self._under[span.parent_id].append(_row(span, labels))
        for group in _groups(task):
            self._under[group["parent"]].append(_group_row(group))
        self._timeline = Timeline((row.started, row.ended) for row in self._under[None])
        self._under[None] += (gates := list(_gates(task)))
        self.rows = list(self._tree(None, 0))
        self.sums = sum((row.sums for row in self._under[None]), Sums())
        self.working, self.waiting = self._timeline.seconds, sum(gate.seconds for gate in gates)

    def _tree(self, parent: int | None, depth: int) -> Iterator[Row]:
        for row in sorted(self._under[parent], key=lambda row: row.started):
            below = list(self._tree(row.span_id, depth + 1)) if row.span_id else []
            row.sums = sum((each.sums for each in below if each.depth == depth + 1), row.sums)
            start, end = (
                100 * self._timeline.at(at) / (self._timeline.seconds or 1) for at in (row.started, row.ended)
            )
            row.depth, row.left, row.width = depth, min(start, 100 - THINNEST), max(end - start, THINNEST)
            yield from (row, *below)


def calls_like(call: Span) -> QuerySet[Span]:
    """Those that share its row."""
    siblings = Span.objects.filter(task=call.task_id, parent=call.parent_id, kind=call.kind).alias(alike=ALIKE)
    return siblings.filter(alike=call.provider if call.kind == "service" else call.name)


def step_labels(task: Task) -> dict[str, str]:
    return {step.name: str(step.label) for stage in task.workflow.stages for step in stage.steps if step.label}


def _row(span: Span, labels: dict[str, str]) -> Row:
    name, _, part = span.name.partition(":")
    title = f"{labels.get(name, name)} {part}".strip() if span.kind == "step" else span.name
    return Row(span.kind, title, *interval_of(span), span.pk, sums=Sums(retries=span.retries), state=_state(span))


def _state(span: Span) -> str:
    if span.seconds is None:
        return "running" if is_running(span) else "lost"
    if span.error or (span.kind == "step" and span.step and span.step.status == Status.FAILED):
        return "failed"
    return "slow" if span.limit and span.seconds > span.limit else ""


def _groups(task: Task) -> Any:
    calls = task.spans.filter(kind__in=CALLS).order_by().values("parent", "kind", alike=ALIKE)
    times = {"first": Min("started"), "last": Max(Coalesce("ended", "started"))}
    return calls.annotate(one=Min("pk"), **times, **SUMS)


def _group_row(group: dict[str, Any]) -> Row:
    sums = Sums.of(group)
    state = "failed" if sums.failures == sums.calls else ""
    return Row(group["kind"], group["alike"], group["first"], group["last"], group["one"], sums.calls, sums, state)


def _gates(task: Task) -> Iterator[Row]:
    """Those at which a person was waited for."""
    labels = {stage.name: str(stage.label) for stage in task.workflow.stages if isinstance(stage, Gate)}
    visits = task.steps.filter(name__in=labels).exclude(decision__isnull=False, decision__user=None)
    for visit in visits.defer("pack"):
        if visit.started and (visit.finished or not visit.superseded):
            ended = visit.finished or task.ended or timezone.now()
            yield Row("gate", labels[visit.name] or visit.name, visit.started, ended)
