from collections.abc import Callable
from typing import Any

from insight.workflow.models import Task, locked


def pinned(task: Task, name: str, choose: Callable[[], Any]) -> Any:
    """What `choose` gave when the task first needed it, as JSON. A step that runs again then sees the same."""
    if name not in task.pins:
        chosen = choose()
        with locked(task.pk) as current:
            current.pins.setdefault(name, chosen)
            current.save(update_fields=["pins"])
        task.pins = current.pins
    return task.pins[name]
