"""Steps as Celery's chains and flat chords. Each ends by calling `advance` again."""

from collections.abc import Sequence

from celery import Signature, chain, chord
from django.utils import timezone

from insight.celery import app, probe
from insight.workflow.models import Step
from insight.workflow.queues import LARGE, STEPS, is_waiting, note_sent, was_sent


def send(task_id: str, steps: Sequence[Step], *, side_by_side: bool) -> None:
    """A step reports its own failure, and so always returns. If a worker dies instead, the sweeper takes over."""
    task = steps[0].task
    queue = LARGE if task.workflow.is_large(task) else STEPS
    overdue = was_sent(steps[0])
    due = [step for step in steps if not is_waiting(step if side_by_side else steps[0], queue)]
    if due:
        _publish(task_id, due, queue, side_by_side)
    if overdue:
        probe(queue)  # for a command, which is its own sweeper


def _publish(task_id: str, steps: Sequence[Step], queue: str, side_by_side: bool) -> None:
    then = app.signature("insight.workflow.tasks.advance", args=[task_id], immutable=True)
    messages = [_message(step).set(queue=queue) for step in steps]
    (chord(messages, then) if side_by_side else chain(*messages, then)).apply_async()
    note_sent(steps)


def _message(step: Step) -> Signature:
    message = app.signature("insight.workflow.tasks.run_step", args=[step.pk], immutable=True)
    return message.set(eta=step.not_before) if step.not_before > timezone.now() else message
