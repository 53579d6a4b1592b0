"""Watching a task from a terminal."""

import logging
import sys
import time
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count

from django.conf import settings

from insight.commands.output import note
from insight.workflow.engine import advance
from insight.workflow.execution import disk_filled
from insight.workflow.lease import release_all
from insight.workflow.models import Status, Task
from insight.workflow.outages import DiskFullError, explained
from insight.workflow.progress import Line, lines
from insight.workflow.worker import start_worker

POLL_SECONDS = 0.2


@contextmanager
def working() -> Iterator[None]:
    """With Redis, the installation's own workers do the steps."""
    if not settings.ENVIRONMENT.redis_url:
        start_worker()
        _spare_tracebacks()
    try:
        yield
    finally:
        release_all()


def _spare_tracebacks() -> None:
    """The command says once that the disk is full. Celery and the log would say it at each write, at length."""
    logging.raiseExceptions = False
    warnings.filterwarnings("ignore", "Exception raised outside body: OperationalError")
    for console in logging.getLogger("celery").handlers:
        console.addFilter(_is_unexplained)


def _is_unexplained(record: logging.LogRecord) -> bool:
    error = record.exc_info[1] if record.exc_info else None
    return not (isinstance(error, Exception) and explained(error))


def follow(task: Task) -> None:
    """Returns once the task waits for a person or has ended. Meanwhile it is this task's sweeper."""
    screen = _Screen(lines(task))
    for turn in count(1):
        task.refresh_from_db()
        screen.show(lines(task))
        if task.resting:
            screen.status("")
            return
        if disk_filled.is_set():
            raise DiskFullError
        if turn % round(settings.SWEEP_SECONDS / POLL_SECONDS) == 0:
            advance(task.pk)
            _warn_without_worker(task)
        time.sleep(POLL_SECONDS)


class _Screen:
    """A line for each finished step and, in a terminal, a last line of live counts."""

    def __init__(self, before: list[Line]) -> None:
        self._told = {_news(line) for line in before}
        self._status = ""

    def show(self, current: list[Line]) -> None:
        for news in map(_news, current):
            if news and news not in self._told:
                self._told.add(news)
                self.status("")
                note(news[1])
        running = [line for line in current if line.status == Status.RUNNING and line.total]
        self.status("; ".join(f"{line.label}: {line.done:,} of {line.total:,}" for line in running))

    def status(self, text: str) -> None:
        if sys.stderr.isatty() and text != self._status:
            print(f"\r\x1b[K{text}", end="", file=sys.stderr, flush=True)
            self._status = text


def _news(line: Line) -> tuple[int, str] | None:
    if line.status == Status.DONE and not line.is_gate:
        return line.rows[0].pk, f"{line.label:<28}{line.seconds:6.1f} s"
    return (line.rows[0].retries, f"{line.label} will be tried again: {line.retrying}") if line.retrying else None


def _warn_without_worker(task: Task) -> None:
    if not task.steps.exclude(started=None).exists():
        note("No worker has taken the study yet. Start one with: celery -A insight.celery worker")
