"""`{% recalled_by task as recalled %}`, for a task's page."""

from typing import Any

from django import template
from django.template import Context

from insight.accounts.permissions import tasks_for, user_of
from insight.memory.lessons import lessons_pinned
from insight.memory.studies import PIN, drawn_on
from insight.studies.decided import settled_brief
from insight.workflow.models import Task

register = template.Library()


@register.simple_tag(takes_context=True)
def recalled_by(context: Context, task: Task) -> dict[str, Any]:
    """Whoever sees an open gate may act on the task."""
    gate, readable = context.get("gate"), tasks_for(user_of(context["request"]), "read")
    searched = any(name.startswith(PIN) for name in task.pins)
    studies = drawn_on(task, settled_brief(task), readable) if searched else []  # S1 may have renamed the category
    return {"studies": studies, "lessons": lessons_pinned(task, gate.name) if gate else []}
