"""The truth about every task. Celery's messages carry only the ids of these rows."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TypeVar

from django.conf import settings
from django.db import models, transaction
from django.dispatch import Signal
from django.urls import reverse
from django.utils import timezone
from django.utils.module_loading import import_string
from django.utils.translation import gettext as _

from agents.artifacts import Artifact
from insight.workflow.declaration import CANCELLED, DELIVERED, ESCALATED, QUEUED, Workflow
from tools.errors import InsightError

__all__ = ["CANCELLED", "DELIVERED", "ESCALATED", "Checkpoint", "Decision", "PaidReply", "Status", "Step", "Task"]

A = TypeVar("A", bound=Artifact)
HALTED = (DELIVERED, ESCALATED, CANCELLED)

rested = Signal()  # a task now waits for a person, or has ended; `sender` is its id


class IllegalMoveError(InsightError):
    pass


def new_id() -> str:
    return secrets.token_hex(6)


def new_trace_id() -> str:
    return secrets.token_hex(16)


class Status(models.TextChoices):
    PENDING = "pending"
    QUEUED = "queued"
    RUNNING = "running"
    WAITING = "waiting"  # a gate
    DONE = "done"
    FAILED = "failed"


class Task(models.Model):
    id = models.CharField(primary_key=True, max_length=12, default=new_id, editable=False)
    workflow_name = models.CharField(max_length=40)
    title = models.CharField(max_length=200)
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="tasks")
    readers = models.ManyToManyField(settings.AUTH_USER_MODEL, blank=True, related_name="readable_tasks")
    state = models.CharField(max_length=40, default=QUEUED, db_index=True)
    waiting = models.BooleanField(default=False)  # for a person, at a gate or after an escalation
    input = models.JSONField(default=dict)
    pins = models.JSONField(default=dict)  # the versions that it runs with
    automatic_gates = models.JSONField(default=list)
    score = models.FloatField(null=True)
    trace_id = models.CharField(max_length=32, default=new_trace_id)
    created = models.DateTimeField(default=timezone.now, db_index=True)
    ended = models.DateTimeField(null=True)
    withdrawn = models.DateTimeField(null=True)  # after delivery

    class Meta:
        ordering = ["-created"]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse(self.workflow.page, args=[self.pk])

    @property
    def workflow(self) -> Workflow:
        workflow: Workflow = import_string(settings.WORKFLOWS[self.workflow_name])
        return workflow

    @property
    def state_label(self) -> str:
        return _("Withdrawn") if self.withdrawn else str(self.workflow.states[self.state])

    @property
    def halted(self) -> bool:
        return self.state in HALTED

    @property
    def resting(self) -> bool:
        return self.halted or self.waiting

    @property
    def current_steps(self) -> models.QuerySet["Step"]:
        return self.steps.filter(superseded=False)

    def move(self, state: str, *, waiting: bool = False) -> None:
        if not self.workflow.allows(self.state, state):
            raise IllegalMoveError(f"A task that is {self.state} cannot become {state}.")
        if (state, waiting) == (self.state, self.waiting):
            return
        self.state, self.waiting = state, waiting
        self.ended = timezone.now() if state in (DELIVERED, CANCELLED) else None
        self.save(update_fields=["state", "waiting", "ended"])
        if self.resting:
            transaction.on_commit(lambda: rested.send(self.pk))

    def checkpoints(self, kind: type[Artifact]) -> models.QuerySet["Checkpoint"]:
        return Checkpoint.objects.filter(step__task=self, step__superseded=False, kind=kind.__name__).order_by("pk")

    def latest(self, kind: type[A]) -> A | None:
        checkpoint = self.checkpoints(kind).last()
        return checkpoint.load(kind) if checkpoint else None

    def artifact(self, kind: type[A]) -> A:
        return self.checkpoints(kind).latest("pk").load(kind)


def working() -> models.QuerySet[Task]:
    return Task.objects.filter(waiting=False).exclude(state__in=HALTED)


@contextmanager
def locked(task_id: str) -> Iterator[Task]:
    """Every change to a task or its steps' statuses happens under this lock. Keep what is inside short."""
    with transaction.atomic():
        yield Task.objects.select_for_update(no_key=True).get(pk=task_id)


class Step(models.Model):
    """One run of a step, of one keyed part of a step, or of a gate. Going back supersedes rows and keeps them."""

    task = models.ForeignKey(Task, models.CASCADE, related_name="steps")
    name = models.CharField(max_length=40)
    part = models.CharField(max_length=80, blank=True)
    position = models.PositiveSmallIntegerField()  # of its stage in the workflow
    status = models.CharField(max_length=10, choices=Status.choices, default=Status.PENDING)
    superseded = models.BooleanField(default=False)
    lease = models.CharField(max_length=12, blank=True)
    expires = models.DateTimeField(null=True)  # of the lease, or of the patience with a queued message
    not_before = models.DateTimeField(default=timezone.now)
    retries = models.PositiveSmallIntegerField(default=0)
    losses = models.PositiveSmallIntegerField(default=0)  # of the worker that ran it
    done = models.PositiveIntegerField(default=0)
    total = models.PositiveIntegerField(default=0)
    pack = models.JSONField(null=True)
    problems = models.JSONField(default=list)
    error = models.TextField(blank=True)
    started = models.DateTimeField(null=True)
    finished = models.DateTimeField(null=True)

    class Meta:
        ordering = ["position", "pk"]
        constraints = [
            models.UniqueConstraint(
                fields=["task", "name", "part"], condition=models.Q(superseded=False), name="one_current_step"
            )
        ]

    def __str__(self) -> str:
        return f"{self.name}:{self.part}" if self.part else self.name

    def change(self, **fields: object) -> None:
        for name, value in fields.items():
            setattr(self, name, value)
        self.save(update_fields=list(fields))


class Checkpoint(models.Model):
    """A stored artifact."""

    step = models.OneToOneField(Step, models.CASCADE)
    kind = models.CharField(max_length=60)
    schema_version = models.PositiveSmallIntegerField()
    data = models.TextField()  # not jsonb, which would reorder keys

    class Meta:
        db_table = "artifacts"

    def __str__(self) -> str:
        return self.kind

    def load(self, kind: type[A]) -> A:
        if self.schema_version != kind.schema_version:
            raise InsightError(
                f"The result of the step {self.step} was saved by another version of this program. "
                "Run the task again from that step."
            )
        return kind.model_validate_json(self.data)


class Decision(models.Model):
    step = models.OneToOneField(Step, models.CASCADE)  # so one decision counts
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, null=True)  # None: automatic
    approved = models.BooleanField()
    reason = models.TextField(blank=True)
    changes = models.JSONField(default=dict)
    created = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"{self.step}: {'approved' if self.approved else 'rejected'}"


class RateLimit(models.Model):
    bucket = models.CharField(primary_key=True, max_length=200)
    free_at = models.FloatField(default=0)  # seconds since the epoch

    def __str__(self) -> str:
        return self.bucket


class PaidReply(models.Model):
    task = models.ForeignKey(Task, models.CASCADE, related_name="paid_replies")
    request_hash = models.CharField(max_length=64)
    body = models.TextField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["task", "request_hash"], name="one_reply_a_request")]

    def __str__(self) -> str:
        return self.request_hash
