"""`advance` reads a task's step rows and sends what is unfinished. Everything that moves a task calls it."""

import logging
from contextlib import suppress
from datetime import timedelta
from itertools import takewhile

from django.conf import settings
from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.dispatch import Signal
from django.utils import timezone

from insight.accounts.models import User
from insight.quality.cases import record_case
from insight.quality.models import Source
from insight.workflow.canvas import send
from insight.workflow.declaration import DELIVERED, ESCALATED, Gate, Stage, Verdict
from insight.workflow.models import Decision, Status, Step, Task, locked, working
from insight.workflow.outages import OUTAGES
from insight.workflow.paying import expire_replies

MAX_LOSSES = 3

logger = logging.getLogger(__name__)

# `sender` is a task that waits at `step`, or failed there. Receivers run under its lock, and may hear of a gate twice.
person_needed = Signal()


def advance(task_id: str) -> None:
    """A message can outlive a task that was deleted."""
    with suppress(Task.DoesNotExist), locked(task_id) as task:
        while not task.halted and _take_turn(task):
            pass


def sweep() -> None:
    """Recovers from lost messages and lost workers, and forgets old replies."""
    expire_replies()
    for task_id in _neglected().values_list("pk", flat=True):
        try:
            advance(task_id)
        except OUTAGES:
            raise
        except Exception:
            logger.exception("Task %s could not be advanced", task_id)


def _neglected() -> QuerySet[Task]:
    """Not one that is moving: the server would take it from a command that shares its home."""
    now, steps = timezone.now(), Step.objects.filter(task=OuterRef("pk"), superseded=False)
    dropped = Q(status=Status.PENDING) | Q(status=Status.RUNNING, expires__lte=now)
    moving = Q(status=Status.QUEUED, expires__gt=now) | Q(finished__gt=now - timedelta(seconds=settings.SWEEP_SECONDS))
    return working().filter(Exists(steps.filter(dropped)) | ~Exists(steps.filter(moving))).order_by("created")


def unfinished_position(task: Task) -> int:
    rows = list(task.current_steps.values_list("position", "status"))
    unfinished = [position for position, status in rows if status != Status.DONE]
    return min(unfinished, default=max((position for position, _ in rows), default=-1) + 1)


def settle(task: Task, row: Step, verdict: Verdict, user: User | None) -> None:
    gate = task.workflow.stages[row.position]
    assert isinstance(gate, Gate)
    Decision.objects.create(
        step=row, user=user, approved=verdict.approved, reason=verdict.reason, changes=verdict.changes
    )
    row.change(status=Status.DONE, finished=timezone.now())
    if verdict.approved:
        return
    if user:
        rejected = task.current_steps.filter(name=gate.reviews or gate.back_to).first() or row
        chapter = verdict.changes.get("chapter")
        record_case(rejected, Source.REJECTION, code=gate.name, reason=verdict.reason, block_id=chapter)
    go_back(task, gate.back_to)


def go_back(task: Task, name: str) -> None:
    position = task.workflow.position(name)
    task.move(task.workflow.stages[position].state)
    task.current_steps.filter(position__gte=position).update(superseded=True, lease="")


def escalate(task: Task, step: Step, *, code: str, reason: str, output: str = "", block_id: str | None = None) -> None:
    step.change(status=Status.FAILED, error=reason, lease="", finished=timezone.now())
    record_case(step, Source.FAILURE, code=code, reason=reason, output=output, block_id=block_id)
    task.move(ESCALATED, waiting=True)
    person_needed.send(task, step=step)


def _take_turn(task: Task) -> bool:
    """Whether a gate was settled, so that there is more to look at."""
    position = unfinished_position(task)
    if position == len(task.workflow.stages):
        task.move(DELIVERED)
        return False
    stage = task.workflow.stages[position]
    if isinstance(stage, Gate):
        return _reach(task, stage, position)
    task.move(stage.state)
    _dispatch(task, stage, position)
    return False


def _reach(task: Task, gate: Gate, position: int) -> bool:
    defaults = {"position": position, "status": Status.WAITING, "started": timezone.now()}
    row, _ = task.steps.get_or_create(name=gate.name, superseded=False, defaults=defaults)
    verdict = gate.judge(task) if gate.judge else None
    if not verdict and gate.name in task.automatic_gates:
        verdict = Verdict(approved=True)
    task.move(gate.state, waiting=not verdict)
    if verdict:
        settle(task, row, verdict, None)
    else:
        person_needed.send(task, step=row)
    return bool(verdict)


def _dispatch(task: Task, stage: Stage, position: int) -> None:
    due = [row for row in _rows(task, stage, position) if _is_due(task, row)]
    if not due or task.halted:
        return
    if stage.single:
        following = takewhile(lambda s: isinstance(s, Stage) and s.single, task.workflow.stages[position + 1 :])
        due += [row for at, later in enumerate(following, position + 1) for row in _rows(task, later, at)]
    patience = timedelta(seconds=settings.LEASE_SECONDS)
    for row in due:
        row.change(status=Status.QUEUED, lease="", expires=max(row.not_before, timezone.now()) + patience)
    # Not a `partial`: if Redis is away, Django logs the callback's name, and fails on one that has none.
    transaction.on_commit(lambda: send(task.pk, due, side_by_side=not stage.single), robust=True)


def _rows(task: Task, stage: Stage | Gate, position: int) -> list[Step]:
    assert isinstance(stage, Stage)
    return list(task.current_steps.filter(position=position)) or [
        task.steps.create(name=work.name, part=part, position=position)
        for work in stage.steps
        for part in (work.parts(task) if work.parts else None) or [""]
    ]


def _is_due(task: Task, row: Step) -> bool:
    expired = row.expires is not None and row.expires <= timezone.now()
    if row.status == Status.RUNNING and expired:
        row.change(status=Status.PENDING, lease="", losses=row.losses + 1)
        if row.losses >= MAX_LOSSES:
            reason = f"The step {row} lost its worker {row.losses} times. Give the worker more memory, then resume."
            escalate(task, row, code="worker-lost", reason=reason)
        else:
            record_case(
                row, Source.FAILURE, code="worker-lost", reason=f"The step {row} lost its worker, and ran again."
            )
    return row.status == Status.PENDING or (row.status == Status.QUEUED and expired)
