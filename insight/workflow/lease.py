"""A worker's hold on one step, and what the step can ask of the engine meanwhile."""

import threading
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from datetime import datetime, timedelta
from typing import TypeVar

from django.conf import settings
from django.db import connection, transaction
from django.db.models import QuerySet
from django.utils import timezone

from agents.artifacts import Artifact
from agents.context import ContextPack
from insight.logs import tracing
from insight.tracing.models import Span
from insight.tracing.spans import span, step_span
from insight.workflow.models import Checkpoint, Status, Step, Task, locked, new_id
from insight.workflow.outages import OUTAGES, patiently

A = TypeVar("A", bound=Artifact)
PROGRESS_SECONDS = 0.25

_held: set[str] = set()
_leaving = threading.Event()


class LeaseLostError(Exception):
    """The task was cancelled or sent back, or another worker has the step. Stop, and write nothing."""


class Run:
    def __init__(self, task: Task, step: Step) -> None:
        self.task, self.step = task, step
        self._lease = step.lease
        self._reported = 0.0

    def row(self) -> QuerySet[Step]:
        """The step, for as long as this run holds it."""
        return Step.objects.filter(pk=self.step.pk, lease=self._lease)

    def progress(self, done: int, total: int) -> None:
        if done < total and time.monotonic() - self._reported < PROGRESS_SECONDS:
            return
        self._reported = time.monotonic()
        self._update(done=done, total=total)

    def keep_pack(self, pack: ContextPack) -> None:
        self._update(pack=pack.model_dump(mode="json"))

    def artifact(self, kind: type[A], reference: str) -> A:
        return Checkpoint.objects.get(pk=reference, step__task=self.task).load(kind)

    def span(self, kind: str, name: str) -> AbstractContextManager[Span]:
        return step_span(self.step) if kind == "step" else span(self.task.pk, kind, name)

    @contextmanager
    def renewing(self) -> Iterator[None]:
        """A thread renews the lease, since one call into a library can outlast it."""
        over = threading.Event()
        threading.Thread(target=self._renew_until, args=[over], daemon=True).start()
        try:
            with tracing(self.task.trace_id):
                yield
        finally:
            _held.discard(self._lease)
            over.set()

    def _renew_until(self, over: threading.Event) -> None:
        while not over.wait(settings.LEASE_SECONDS / 4):
            with closing(connection), suppress(LeaseLostError, *OUTAGES):
                self._update()

    def _update(self, **fields: object) -> None:
        if not patiently(lambda: self.row().update(expires=_expiry(), **fields)):
            raise LeaseLostError


def claim(step_id: int) -> Run | None:
    """None for a message that came twice, too early or too late."""
    task_id = Step.objects.filter(pk=step_id).values_list("task_id", flat=True).first()
    if task_id is None:
        return None
    with suppress(Task.DoesNotExist), locked(task_id) as task:
        soon = timezone.now() + timedelta(seconds=1)  # machines' clocks differ
        step = task.current_steps.filter(pk=step_id, status=Status.QUEUED, not_before__lte=soon).first()
        if task.halted or not step or _leaving.is_set():
            return None
        if task.current_steps.filter(position__lt=step.position).exclude(status=Status.DONE).exists():
            return None
        step.change(status=Status.RUNNING, lease=new_id(), expires=_expiry(), started=timezone.now(), done=0, total=0)
        _held.add(step.lease)
        task.move(task.workflow.stages[step.position].state)
        return Run(task, step)
    return None


def release_all() -> None:
    """Before this process ends, so that the next one need not wait for its leases to expire."""
    _leaving.set()
    with suppress(*OUTAGES), transaction.atomic():  # on SQLite, this waits for a claim that is under way
        Step.objects.filter(lease__in=list(_held)).update(status=Status.PENDING, lease="")


def _expiry() -> datetime:
    return timezone.now() + timedelta(seconds=settings.LEASE_SECONDS)
