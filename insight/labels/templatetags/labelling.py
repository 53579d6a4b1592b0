from typing import Any

from django import template

from insight.labels import checks
from insight.workflow.models import Task

register = template.Library()


@register.simple_tag
def spot_check_of(task: Task) -> dict[str, Any] | None:
    """For the card on a task's page."""
    return {"check": checks.check_of(task)} if task.resting and checks.is_open(task) else None
