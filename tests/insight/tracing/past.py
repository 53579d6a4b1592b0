"""Steps and spans that took place some minutes ago."""

from datetime import timedelta

from django.utils import timezone

from insight.workflow.models import Status, Task


def ago(minutes):
    return timezone.now() - timedelta(minutes=minutes)


def ran(task, name, began, seconds=None, **fields):
    """Without `seconds`, it is still running on a live worker."""
    start, position = ago(began), task.workflow.position(name)
    end = None if seconds is None else start + timedelta(seconds=seconds)
    state = {"status": Status.DONE} if end else {"status": Status.RUNNING, "lease": "held", "expires": ago(-1)}
    step = task.steps.create(name=name, position=position, started=start, finished=end, not_before=start, **state)
    Task.objects.filter(pk=task.pk, created__gt=start).update(created=start)
    return task.spans.create(kind="step", name=name, step=step, started=start, ended=end, seconds=seconds, **fields)
