"""Time, tokens and cost of all tasks, over the last weeks."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any

from django.conf import settings
from django.core.cache import cache
from django.db.models import Count, Sum
from django.utils import timezone
from django.utils.module_loading import import_string

from insight.tracing.limits import usual_limit
from insight.tracing.models import CALLS, Span
from insight.tracing.sums import SUMS, Sums

WEEK, WEEKS = timedelta(weeks=1), 8
SETTLED = timedelta(days=1)  # after its end, a week's sums no longer change
LATEST_RUNS = 4000


@dataclass
class Total:
    name: Any
    runs: int = 0
    seconds: float = 0
    sums: Sums = field(default_factory=Sums)


@dataclass(frozen=True)
class Pace:
    label: str
    runs: int
    p95: float
    usual_limit: float
    share: float  # the P95 of each run's time against its own limit, in per cent
    over: int


def totals() -> dict[str, list[Total]]:
    groups = [group for monday in mondays() for group in _week(monday)]
    return {
        "weeks": _by("week", groups, ["step"]),
        "agents": sorted(_by("agent", groups, ["agent"]), key=lambda total: total.name),
        "providers": sorted(_by("provider", groups, CALLS), key=lambda total: -total.sums.cost),
    }


def sum_ahead() -> None:
    """Settled weeks are kept for a day. This way, the day's first reader does not wait for them."""
    for monday in mondays()[1:]:
        _week(monday)


def mondays() -> list[datetime]:
    today = timezone.now().replace(hour=0, minute=0, second=0, microsecond=0)
    return [today - timedelta(days=today.weekday()) - back * WEEK for back in range(WEEKS)]


def paces() -> list[Pace]:
    runs: dict[str, list[tuple[float, float]]] = defaultdict(list)
    finished = Span.objects.filter(kind="step", started__gte=mondays()[-1], limit__isnull=False).order_by("-started")
    for name, seconds, limit in finished.values_list("name", "seconds", "limit")[:LATEST_RUNS]:
        runs[name.partition(":")[0]].append((seconds or 0, limit or 1))
    workflows = map(import_string, settings.WORKFLOWS.values())
    steps = {step.name: step.label for each in workflows for stage in each.stages for step in stage.steps}
    return [_pace(name, str(label or name), runs[name]) for name, label in steps.items() if name in runs]


def p95(values: Sequence[float]) -> float:
    """By nearest rank, so it is a time that was measured."""
    return sorted(values)[math.ceil(95 * len(values) / 100) - 1]


def _pace(name: str, label: str, runs: list[tuple[float, float]]) -> Pace:
    times, shares = [seconds for seconds, _ in runs], [100 * seconds / limit for seconds, limit in runs]
    return Pace(label, len(runs), p95(times), usual_limit(name), p95(shares), sum(share > 100 for share in shares))


def _week(monday: datetime) -> list[dict[str, Any]]:
    def read() -> list[dict[str, Any]]:
        spans = Span.objects.filter(started__gte=monday, started__lt=monday + WEEK, seconds__isnull=False)
        groups = spans.order_by().values("kind", "agent", "provider").annotate(runs=Count("*"), time=Sum("seconds"))
        return [{"week": monday, **group} for group in groups.annotate(**SUMS)]

    if timezone.now() < monday + WEEK + SETTLED:
        return read()
    return cache.get_or_set(f"totals:{monday:%F}", read, SETTLED.total_seconds()) or []


def _by(key: str, groups: list[dict[str, Any]], timed: Sequence[str]) -> list[Total]:
    """Spans lie within each other, so only those of the `timed` kinds give runs and time."""
    found: dict[Any, Total] = {}
    for group in groups:
        if group[key] or (key == "agent" and group["kind"] in CALLS):
            total = found.setdefault(group[key], Total(group[key]))
            total.sums += Sums.of(group)
            if group["kind"] in timed:
                total.runs, total.seconds = total.runs + group["runs"], total.seconds + group["time"]
    return list(found.values())
