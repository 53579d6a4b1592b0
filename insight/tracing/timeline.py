"""A clock that runs only while a task works, so that hours at a gate take no room."""

from collections.abc import Iterable
from datetime import datetime

from django.db.models import Max
from django.utils import timezone

from insight.tracing.models import Span
from insight.workflow.models import Status

Interval = tuple[datetime, datetime]


class Timeline:
    def __init__(self, intervals: Iterable[Interval]) -> None:
        self._busy: list[Interval] = []
        for start, end in sorted(intervals):
            if self._busy and start <= self._busy[-1][1]:
                self._busy[-1] = (self._busy[-1][0], max(end, self._busy[-1][1]))
            else:
                self._busy.append((start, end))
        self.seconds = sum((end - start).total_seconds() for start, end in self._busy)

    def at(self, moment: datetime) -> float:
        """Seconds of work before this moment."""
        return sum((min(end, moment) - start).total_seconds() for start, end in self._busy if start < moment)


def is_running(span: Span) -> bool:
    """Otherwise an unfinished span has lost its worker."""
    step = span.step
    if span.seconds is not None or not (step and step.lease and step.started and step.expires):
        return False
    return step.status == Status.RUNNING and step.started <= span.started and step.expires > timezone.now()


def interval_of(span: Span) -> Interval:
    """One that was lost lasts until the last sign of life from its step, before any later attempt."""
    if span.ended or is_running(span):
        return span.started, span.ended or timezone.now()
    later = Span.objects.filter(task=span.task_id, step=span.step_id, pk__gt=span.pk)
    if again := later.filter(kind="step").first():
        later = later.filter(pk__lt=again.pk)
    return span.started, (span.step_id and later.aggregate(at=Max("started"))["at"]) or span.started
