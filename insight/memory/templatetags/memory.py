"""`{% recalled_by task as recalled %}`, for a task's page."""

from typing import Any

from django import template
from django.template import Context

from insight.accounts.permissions import tasks_for, user_of
from insight.memory.lessons import lessons_pinned
from insight.memory.studies import drawn_on
from insight.workflow.models import Task

register = template.Library()


@register.simple_tag(takes_context=True)
def recalled_by(context: Context, task: Task) -> dict[str, Any]:
    """Whoever sees an open gate may act on the task."""
    gate, readable = context.get("gate"), tasks_for(user_of(context["request"]), "read")
    return {"studies": drawn_on(task, readable), "lessons": lessons_pinned(task, gate.name) if gate else []}
