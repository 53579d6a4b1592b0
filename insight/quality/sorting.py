"""New bad cases join their kind of fault and get a class by rule. A kind closes and reopens by what recurs."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import timedelta

import numpy as np
from django.db import transaction
from django.db.models import Count, F, QuerySet
from django.utils import timezone

from insight.quality.likeness import cue_of, nearest, signature_of, subject_of, title_of
from insight.quality.models import FROM_PEOPLE, BadCase, Fault, FaultGroup, Judge, Round
from insight.workflow.models import Task
from tools.analysis.encoder import embed
from tools.language import gettext_noop

MOST_AT_ONCE = 500
REMARKS_COMPARED = 2000  # the latest
QUIET = timedelta(days=14)
QUIET_TASKS = 5  # without them, a holiday would close every kind


def sort_cases() -> None:
    """Safe to run twice at once. Without the encoder, only people's words wait."""
    new = BadCase.objects.filter(group=None).order_by("pk")
    for case_id in new.exclude(source__in=FROM_PEOPLE).values_list("pk", flat=True)[:MOST_AT_ONCE]:
        _sort(case_id, None)
    try:
        if remarks := dict(new.filter(source__in=FROM_PEOPLE).values_list("pk", "reason")[:MOST_AT_ONCE]):
            for case_id, vector in zip(remarks, embed([*map(subject_of, remarks.values())]), strict=True):
                _sort(case_id, vector)
    finally:
        _reopen_recurring()
    _close_quiet()


@contextmanager
def regrouping() -> Iterator[None]:
    """Whatever changes a group or its cases' classes does so under this lock."""
    with transaction.atomic():
        Round.objects.select_for_update().get_or_create(name="regrouping")
        yield


def reclass(groups: Iterable[int]) -> None:
    """A kind has the class of most of its cases; where researchers classed some, of most of those."""
    for group_id in set(groups):
        counts = BadCase.objects.filter(group=group_id).values_list("fault", "judge").annotate(count=Count("pk"))
        for judges in ([Judge.PERSON], [Judge.RULE, Judge.MODEL], [Judge.GUESS]):
            if votes := sum(
                (Counter({f: n}) for f, judge, n in counts.order_by("fault") if judge in judges), Counter[str]()
            ):
                FaultGroup.objects.filter(pk=group_id, chosen=False).update(fault=votes.most_common(1)[0][0])
                break


def unchosen(cases: QuerySet[BadCase]) -> QuerySet[BadCase]:
    """In an update, it leaves alone even a choice that was made a moment ago."""
    return cases.exclude(judge=Judge.PERSON)


def _sort(case_id: int, vector: np.ndarray | None) -> None:
    with regrouping():
        row = BadCase.objects.filter(pk=case_id)
        if not (case := row.filter(group=None).defer("pack").first()):
            return
        signature = signature_of(case)
        group = _group_for(case, signature, vector)
        row.update(
            group=group, signature=signature, meaning=None if vector is None else vector.astype(np.float16).tobytes()
        )
        unchosen(row).update(**_class_of(case, group))
        reclass([group.pk])


def _group_for(case: BadCase, signature: str, vector: np.ndarray | None) -> FaultGroup:
    """By its cases, so that groups which a researcher merged stay one."""
    grouped = BadCase.objects.exclude(group=None)
    if vector is None:
        found = grouped.filter(signature=signature, meaning=None).values_list("group", flat=True).first()
    else:
        earlier = grouped.exclude(meaning=None).values_list("group", "signature", "meaning")[:REMARKS_COMPARED]
        found = nearest(vector, signature, list(earlier))
    if found:
        return FaultGroup.objects.get(pk=found)
    return FaultGroup.objects.create(title=title_of(case), source=case.source)


def _class_of(case: BadCase, group: FaultGroup) -> dict[str, str]:
    if group.chosen:
        return {
            "fault": group.fault,
            "judge": Judge.RULE,
            "why": gettext_noop("A researcher gave its kind this class."),
        }
    if cue := cue_of(case):
        return {"fault": cue.fault, "judge": Judge.RULE, "why": f"{cue.name.capitalize()}: “{cue.found}”."}
    if group.fault:
        return {
            "fault": group.fault,
            "judge": Judge.GUESS,
            "why": gettext_noop("No rule fits. Its kind has this class."),
        }
    return {"fault": Fault.EDGE_CASE, "judge": Judge.GUESS, "why": gettext_noop("No rule fits.")}


def _reopen_recurring() -> None:
    FaultGroup.objects.filter(cases__created__gt=F("closed")).update(closed=None, reopened=timezone.now())


def _close_quiet() -> None:
    """A new ticket, or reopening by hand, starts the wait again."""
    now = timezone.now()
    with regrouping():
        FaultGroup.objects.filter(cases=None, ticket=None).delete()
    if (
        started := Task.objects.filter(workflow_name="study")
        .values_list("created", flat=True)[QUIET_TASKS - 1 :]
        .first()
    ):
        since = min(now - QUIET, started)
        quiet = FaultGroup.objects.filter(closed=None).exclude(cases__created__gte=since)
        quiet.exclude(reopened__gte=since).exclude(ticket__created__gte=since).update(closed=now)
