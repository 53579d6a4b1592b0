"""The kinds of fault with their counts, for the admin, the summary page and the digest."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from django.db.models import Case, Count, Max, Q, QuerySet, When
from django.utils import timezone

from insight.quality.models import FROM_PEOPLE, BadCase, Fault, FaultGroup

WEEK = timedelta(days=7)
WEEKS_PLOTTED = 12
PLOT_HEIGHT, BAR_PITCH = 28, 10


@dataclass(frozen=True)
class Bar:
    label: str
    count: int
    x: int
    height: int

    @property
    def y(self) -> int:
        return PLOT_HEIGHT - self.height


def counted(groups: QuerySet[FaultGroup]) -> QuerySet[Any]:
    """The most urgent first: what came back, what misleads a reader, what a person said, what hit most studies."""
    lately = Q(cases__created__gt=timezone.now() - WEEK)
    urgency = Case(
        When(closed__isnull=False, then=4),
        When(reopened__gt=timezone.now() - WEEK, then=0),
        When(fault=Fault.HALLUCINATION, then=1),
        When(source__in=FROM_PEOPLE, then=2),
        default=3,
    )
    return groups.annotate(
        total=Count("cases"),
        recent=Count("cases", filter=lately),
        studies=Count("cases__task", filter=lately, distinct=True),
        last_seen=Max("cases__created"),
        urgency=urgency,
    ).order_by("urgency", "-studies", "-total", "-pk")


def to_triage() -> Q:
    """Open with no ticket, or back within the last week."""
    return Q(closed=None) & (Q(ticket=None) | Q(reopened__gt=timezone.now() - WEEK))


def week_start() -> datetime:
    today = timezone.localtime().replace(hour=0, minute=0, second=0, microsecond=0)
    return today - timedelta(days=today.weekday())


def plots(cases: QuerySet[BadCase], by: str) -> dict[Any, list[Bar]]:
    """Cases a week for each value of `by`. Each plot is scaled to its own busiest week."""
    weeks = [week_start() - ago * WEEK for ago in reversed(range(WEEKS_PLOTTED))]
    counts = [Count("pk", filter=Q(created__gte=week, created__lt=week + WEEK)) for week in weeks]
    rows = (
        cases.filter(created__gte=weeks[0]).order_by().values(by).annotate(**{f"w{n}": c for n, c in enumerate(counts)})
    )
    return {row.pop(by): _bars([f"{week:%Y-%m-%d}" for week in weeks], list(row.values())) for row in rows}


def _bars(weeks: list[str], counts: list[int]) -> list[Bar]:
    heights = [max(3, round(PLOT_HEIGHT * count / max(counts))) if count else 1 for count in counts]
    return [Bar(*bar, BAR_PITCH * at, heights[at]) for at, bar in enumerate(zip(weeks, counts, strict=True))]
