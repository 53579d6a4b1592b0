"""Lessons, for any workflow: add one under a topic, and fetch the most relevant of that topic."""

from django.db.models import Q, QuerySet

from agents import recalled
from insight.accounts.models import User
from insight.accounts.permissions import tasks_for
from insight.memory.models import Lesson
from insight.memory.rules import may_teach
from insight.memory.vectors import nearest
from insight.workflow.models import Task, locked
from insight.workflow.pins import pinned
from tools.analysis import embed
from tools.report.citations import shortened

MOST_LESSONS, LONGEST = 3, 1000


def lesson_add(task: Task, *, topic: str, occasion: str, mistake: str, correction: str) -> None:
    """A second call for one `occasion` changes nothing, so a step that runs again revives no retired lesson."""
    if not may_teach(task):
        return
    mistake, correction = shortened(mistake, LONGEST), shortened(correction, LONGEST)
    vector = embed([f"{task.title}: {mistake}"])[0]
    fields = {"subject": task.title, "mistake": mistake, "correction": correction, "vector": vector}
    with locked(task.pk) as current:
        if may_teach(current):
            Lesson.objects.get_or_create(task=task, topic=topic, occasion=occasion, defaults=fields)


def lessons_for(task: Task, *, topic: str, about: str) -> list[recalled.Lesson]:
    """The three nearest to `about`. The task pins them, and loses one only if its source is withdrawn."""
    pinned(task, _pin(topic), lambda: _most_relevant(task, topic, about))
    return lessons_pinned(task, topic)


def lessons_pinned(task: Task, topic: str) -> list[recalled.Lesson]:
    keys = task.pins.get(_pin(topic), [])
    found = Lesson.objects.defer("vector").in_bulk(keys)
    return [recalled.Lesson.model_validate(found[key], from_attributes=True) for key in keys if key in found]


def lessons_open_to(user: User) -> QuerySet[Lesson]:
    """A reason for a rejection is not in the report, so reading the report is not enough."""
    return Lesson.objects.filter(Q(shared=True) | Q(task__in=tasks_for(user, "act")), retired_by=None)


def _most_relevant(task: Task, topic: str, about: str) -> list[int]:
    lessons = lessons_open_to(task.owner).filter(topic=topic).exclude(task=task)
    if not lessons.exists():  # spares loading the encoder
        return []
    return [lesson.pk for _, lesson in nearest(lessons, embed([about])[0], MOST_LESSONS)]


def _pin(topic: str) -> str:
    return f"lessons:{topic}"
