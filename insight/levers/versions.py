"""The levers at any version, worked out from the log of changes."""

import hashlib

from django.db.models import Max, QuerySet

from agents.levers import Hint, Levers, Rewrite
from insight.levers.models import Change, Kind


def latest_version() -> int:
    version: int = Change.objects.aggregate(latest=Max("pk", default=0))["latest"]
    return version


def standing(version: int) -> QuerySet[Change]:
    """The changes that were made, and not undone, by then."""
    return Change.objects.filter(pk__lte=version, undoes=None).exclude(undo__pk__lte=version)


def levers_at(version: int, task_id: str | None = None) -> Levers:
    """A later change to a threshold or a prompt overrides an earlier one. With no task, every prompt trial applies."""
    levers = Levers(version=version)
    for change in standing(version).exclude(kind=Kind.CASE):
        if change.kind == Kind.TERM:
            levers.forbidden.append(change.name)
        elif change.kind == Kind.THRESHOLD:
            levers.thresholds[change.name] = change.value["number"]
        elif change.kind == Kind.HINT:
            levers.hints.append(Hint(text=change.name, category=change.value["category"]))
        elif task_id is None or in_trial(change, task_id):
            levers.prompts[change.name] = Rewrite(change=change.pk, text=change.value["text"])
    return levers


def in_trial(change: Change, task_id: str) -> bool:
    """The change's number is part of the draw, so two trials split the tasks independently."""
    lot = int.from_bytes(hashlib.sha256(f"{change.pk}:{task_id}".encode()).digest()[:8]) % 100
    return bool(lot < change.value["percent"])
