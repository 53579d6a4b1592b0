"""Stored words, in the page's language."""

from django import template

from insight.language import page_language
from insight.retelling import retold
from insight.workflow.models import Task

register = template.Library()
register.filter(retold)


@register.filter
def titled(task: Task) -> str:
    """A typed Chinese name is that of the typed category, not of a narrower one that replaced it."""
    brief = task.input.get("brief", {})
    if page_language() == "zh" and task.title == brief.get("category"):
        return brief.get("category_zh") or task.title
    return task.title
