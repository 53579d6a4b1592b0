"""Three queues, and how to tell a message that waits in a long one from a message that was lost.

Each sweep sends a probe down each queue. While no probe that followed a message has come out, the message is waiting.
"""

import time
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from django.conf import settings
from django.core.cache import cache
from django.core.cache.backends.base import BaseCache
from django.core.cache.backends.locmem import LocMemCache

if TYPE_CHECKING:
    from insight.workflow.models import Step

QUICK, STEPS, LARGE = QUEUES = "quick", "steps", "large"
NOTE_SECONDS = 24 * 3600
_QUICK_CHORES = ("insight.reports.delivery.",)


def route(name: str, args: Sequence[Any], *_: Any, **__: Any) -> str:
    """For a message that names no queue. Most chores compute, or wait for a model."""
    return STEPS if name.endswith(".run_chore") and not args[0].startswith(_QUICK_CHORES) else QUICK


def note_sent(steps: Sequence["Step"]) -> None:
    _notes().set_many({_key(step): max(time.time(), step.not_before.timestamp()) for step in steps}, NOTE_SECONDS)


def note_probe(queue: str, event: str, sent: float) -> None:
    _notes().set(f"queue:{queue}:{event}", sent, NOTE_SECONDS)


def was_sent(step: "Step") -> bool:
    return _notes().has_key(_key(step))


def is_waiting(step: "Step", queue: str) -> bool:
    keys = f"queue:{queue}:taken", _key(step), f"queue:{queue}:sent"
    notes = _notes().get_many(keys)
    taken, message, probed = (float(notes.get(key, 0)) for key in keys)
    return taken < message <= probed


def _key(step: "Step") -> str:
    """A message is spent once the step has started."""
    return f"queue:{step.task_id}:{step.pk}:{step.started and step.started.timestamp()}"


def _notes() -> BaseCache:
    """They lie where the messages do, so that both are lost together."""
    in_process = settings.CELERY_BROKER_URL.startswith("memory:")
    return LocMemCache("queues", {"OPTIONS": {"MAX_ENTRIES": 5000}}) if in_process else cache
