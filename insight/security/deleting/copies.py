"""A task's words in rows that are not its own: other tasks' packs, eval cases, kinds of fault and news."""

from collections.abc import Sequence
from typing import Any

from django.contrib.admin.models import LogEntry
from django.contrib.contenttypes.models import ContentType
from django.db import transaction
from django.db.models import Q, QuerySet

from agents.context import ContextPack
from insight.labels.packs import refresh_labels
from insight.levers.changes import lever_undo
from insight.levers.models import Change, Kind, Run
from insight.memory.models import Lesson
from insight.quality.likeness import title_of
from insight.quality.models import BadCase, FaultGroup, Ticket
from insight.quality.sorting import regrouping
from insight.reports.models import Message, Topic
from insight.tracing.models import Exchange
from insight.workflow.models import Task
from tools.language import Label

GONE = "…"  # reads the same in every language


def heirs_of(task: Task) -> list[str]:
    """The tasks that pinned this one, or one of its lessons or corrections."""
    given: dict[str, set[Any]] = {
        "earlier": {task.pk},
        "lessons": set(task.lessons.values_list("pk", flat=True)),
        "labels": set(task.corrections.values_list("pk", flat=True)),
    }
    later = Task.objects.filter(Q(ended=None) | Q(ended__gte=task.created)).values_list("pk", "pins")
    return [key for key, pins in later if any(given[kind] & set(_pinned(pins, kind)) for kind in given)]


def heirs_scrub(heirs: Sequence[str], source: str) -> None:
    """Once the source's rows are gone, each pack keeps what still exists."""
    for heir in Task.objects.filter(pk__in=heirs):
        Exchange.objects.filter(span__task=heir).delete()  # excerpts of prompts, which would expire anyway
        for rows in (heir.steps, heir.bad_cases):
            for key, stored in list(rows.filter(pack__isnull=False).values_list("pk", "pack")):
                if stored and "recalled" in stored:
                    rows.filter(pk=key).update(pack=_without(source, heir, stored))


def own_titles(task: Task) -> dict[int, str]:
    """By kind of fault: the titles that came from this task's bad cases, and from no other's."""
    found = {}
    for case in task.bad_cases.exclude(group=None).select_related("group").defer("pack"):
        if case.group and case.group.title == (title := title_of(case)):
            others = case.group.cases.exclude(task=task).defer("pack").iterator()
            if not any(title_of(other) == title for other in others):
                found[case.group.pk] = title
    return found


def in_digest(title: str) -> str:
    """As a weekly digest names a kind of fault. Bare, a short title would be found in any text."""
    return f": {title} ("


def quality_scrub(task: Task) -> None:
    _retire_eval_cases(task)
    for group_id, title in own_titles(task).items():
        _retitle(task, group_id, title)
    alerts = [f"alert {key}" for key in task.alerts.values_list("pk", flat=True)]
    Message.objects.filter(topic=Topic.NEWS, occasion__in=alerts).delete()
    _logged(Task.objects.filter(pk=task.pk)).delete()
    _logged(task.bad_cases.all()).delete()


def _pinned(pins: dict[str, Any], kind: str) -> list[Any]:
    return [key for name, keys in pins.items() if name.startswith(f"{kind}:") for key in keys]


def _without(source: str, heir: Task, stored: dict[str, Any]) -> dict[str, Any]:
    pack = ContextPack.model_validate(stored)
    left = set(Lesson.objects.filter(pk__in=_pinned(heir.pins, "lessons")).values_list("mistake", "correction"))
    pack.recalled.lessons = [each for each in pack.recalled.lessons if (each.mistake, each.correction) in left]
    pack.recalled.studies = [each for each in pack.recalled.studies if each.id != source]
    refresh_labels(heir, pack)
    return pack.model_dump(mode="json")


@transaction.atomic
def _retire_eval_cases(task: Task) -> None:
    """Their rows stay, since a row's id is a version of the levers."""
    cases = list(Change.objects.filter(kind=Kind.CASE, bad_case__task=task))
    for change in cases:
        undo = lever_undo(change, user=change.user)
        Change.objects.filter(pk__in=[change.pk, undo.pk]).update(name=GONE, value={}, note="")
    keys = {f"v{change.pk}" for change in cases}
    for run in Run.objects.filter(result__isnull=False) if keys else []:
        if comparison := run.comparison:
            for pair in (pair for pair in comparison.pairs if pair.key in keys):
                pair.name, pair.before.reasons, pair.after.reasons = Label.verbatim(GONE), [], []
            Run.objects.filter(pk=run.pk).update(result=comparison.model_dump(mode="json"))


def _retitle(task: Task, group_id: int, old: str) -> None:
    with regrouping():
        other = BadCase.objects.filter(group=group_id).exclude(task=task).last()
        new = title_of(other) if other else GONE
        groups, tickets = FaultGroup.objects.filter(pk=group_id), Ticket.objects.filter(group=group_id, title=old)
        for rows in (groups, tickets):
            _logged(rows).update(object_repr=new)
            rows.update(title=new)
        for digest in Message.objects.filter(topic=Topic.NEWS, occasion__startswith="digest"):
            if digest.news and any(in_digest(old) in line for line in digest.news["lines"]):
                digest.news["lines"] = [line.replace(in_digest(old), in_digest(new)) for line in digest.news["lines"]]
                digest.save(update_fields=["news"])


def _logged(rows: QuerySet[Any]) -> QuerySet[LogEntry]:
    """The admin's history names each row by its text."""
    keys = [str(key) for key in rows.values_list("pk", flat=True)]
    return LogEntry.objects.filter(content_type=ContentType.objects.get_for_model(rows.model), object_id__in=keys)
