"""The weekly digest: last week's bad cases, and what to triage first."""

from django.db import transaction
from django.urls import reverse
from django.utils.translation import gettext as _

from insight.quality.models import BadCase, FaultGroup, Round, Ticket
from insight.quality.overview import WEEK, counted, to_triage, week_start
from insight.quality.sorting import sort_cases
from insight.reports.delivery.queue import News, announce, researchers

KINDS_NAMED = 8


def send_digest() -> None:
    """At the first call of each week. With no case last week and no open ticket, nobody is written to."""
    occasion = f"digest {week_start():%G-W%V}"
    if Round.objects.filter(name=occasion).exists():
        return
    sort_cases()
    with transaction.atomic():
        if Round.objects.get_or_create(name=occasion)[1] and (news := _digest()):
            announce(occasion, news, researchers())


def _digest() -> News | None:
    start = week_start() - WEEK
    cases = BadCase.objects.filter(created__gte=start, created__lt=start + WEEK)
    waiting = FaultGroup.objects.filter(to_triage())
    counts = {
        "cases": cases.count(),
        "before": BadCase.objects.filter(created__gte=start - WEEK, created__lt=start).count(),
        "waiting": waiting.count(),
        "tickets": Ticket.objects.filter(group__closed=None).count(),
        "closed": FaultGroup.objects.filter(closed__gte=start).count(),
    }
    if not (counts["cases"] or counts["tickets"]):
        return None
    lead = _(
        "Bad cases last week: %(cases)d, after %(before)d the week before. Kinds of fault to triage: %(waiting)d. "
        "Kinds closed: %(closed)d. Open tickets: %(tickets)d."
    )
    return News(
        title=_("Bad cases in the week of %(date)s") % {"date": start.date()},
        lead=lead % counts,
        lines=[_line(group, group.recent) for group in counted(waiting)[:KINDS_NAMED]],
        path=reverse("quality:summary"),
    )


def _line(group: FaultGroup, recent: int) -> str:
    parts = {"fault": group.get_fault_display(), "title": group.title, "count": recent}
    line = _("%(fault)s: %(title)s (%(count)d in 7 days)") % parts
    return _("Reopened. %(line)s") % {"line": line} if group.reopened else line
