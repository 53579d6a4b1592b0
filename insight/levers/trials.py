"""A prompt version against what the other tasks of the same time got."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from django.db.models import Exists, OuterRef, Q

from insight.accounts.models import User
from insight.accounts.permissions import tasks_for
from insight.levers.models import Change
from insight.quality.models import BadCase, Source
from insight.tracing.spans import costs_of
from insight.workflow.models import HALTED
from tools.statistics import Estimate, Sample, difference, mean, share

MOST_TASKS = 500
FEWEST_FOR_A_GAP = 5  # on each side


class Measure(NamedTuple):
    others: Estimate | None
    trial: Estimate | None
    gap: Estimate | None


@dataclass(frozen=True)
class Trial:
    change: Change
    others: int
    tasks: int
    score: Measure
    cost: Measure
    faulty: Measure  # the share of tasks with a bad case


def trial_of(change: Change, user: User) -> Trial:
    rows = _tasks_meanwhile(change, user)
    costs = costs_of([row["pk"] for row in rows])
    inside = np.array([row["rewrite"] == change.pk for row in rows], dtype=bool)
    score = np.array([row["score"] for row in rows], dtype=float)
    cost = np.array([costs.get(row["pk"], 0) for row in rows], dtype=float)
    faulty = np.array([row["faulty"] for row in rows], dtype=bool)
    scored = ~np.isnan(score)
    measures = _measure(score[scored], inside[scored]), _measure(cost, inside), _measure(faulty, inside)
    return Trial(change, int((~inside).sum()), int(inside.sum()), *measures)


def _tasks_meanwhile(change: Change, user: User) -> list[dict[str, Any]]:
    """Those with a language model that began while it was the prompt's newest version, once scored or stopped."""
    later = Q(undoes=change) | Q(kind=change.kind, name=change.name, pk__gt=change.pk)
    tasks = tasks_for(user, "read").filter(pins__has_key="providers", pins__levers__version__gte=change.pk)
    if end := Change.objects.filter(later).first():
        tasks = tasks.filter(pins__levers__version__lt=end.pk)
    faults = BadCase.objects.filter(task=OuterRef("pk")).exclude(source=Source.SHORTFALL)
    rows = tasks.filter(Q(state__in=HALTED) | Q(score__isnull=False)).annotate(faulty=Exists(faults))
    columns = {
        "pk": "pk",
        "score": "score",
        "faulty": "faulty",
        "rewrite": f"pins__levers__prompts__{change.name}__change",
    }
    return [dict(zip(columns, row, strict=True)) for row in rows.values_list(*columns.values())[:MOST_TASKS]]


def _measure(values: Any, inside: Any) -> Measure:
    sample, summary = Sample(np.ones(len(values)), np.arange(len(values))), share if values.dtype == bool else mean
    others, trial = (summary(values[side], sample[side]) if side.sum() > 1 else None for side in (~inside, inside))
    if not (others and trial) or min(inside.sum(), (~inside).sum()) < FEWEST_FOR_A_GAP:
        return Measure(others, trial, None)
    return Measure(others, trial, _between(others, trial) if summary is share else difference(values, inside, sample))


def _between(others: Estimate, trial: Estimate) -> Estimate:
    """Newcombe's interval, which stays wide where a side has no bad case at all."""
    gap = trial.value - others.value
    below = np.hypot(trial.value - trial.low, others.high - others.value)
    return Estimate(gap, gap - below, gap + np.hypot(trial.high - trial.value, others.value - others.low))
