"""What a researcher does to kinds of fault and to their cases."""

from collections.abc import Sequence

from django.utils import timezone
from django.utils.translation import gettext as _

from insight.accounts.models import User
from insight.quality.likeness import title_of
from insight.quality.models import BadCase, FaultGroup, Judge, Ticket
from insight.quality.sorting import reclass, regrouping
from tools.errors import InsightError


def cases_classify(case_ids: Sequence[int], *, fault: str, user: User) -> None:
    with regrouping():
        cases = BadCase.objects.filter(pk__in=case_ids)
        cases.update(fault=fault, judge=Judge.PERSON, why=f"Chosen by {user}.")
        reclass(cases.exclude(group=None).values_list("group", flat=True))


def groups_classify(group_ids: Sequence[int], *, fault: str, user: User) -> None:
    """Later repeats take the class too."""
    with regrouping():
        FaultGroup.objects.filter(pk__in=group_ids).update(fault=fault, chosen=True)
        BadCase.objects.filter(group__in=group_ids).update(fault=fault, judge=Judge.PERSON, why=f"Chosen by {user}.")


def tickets_open(group_ids: Sequence[int], *, user: User) -> list[Ticket]:
    """One a kind. Opening it confirms the class, so that its lever does not change under its owner."""
    with regrouping():
        groups = FaultGroup.objects.filter(pk__in=group_ids)
        groups_reopen(group_ids)
        groups.update(chosen=True)
        return [Ticket.objects.get_or_create(group=g, defaults={"title": g.title, "owner": user})[0] for g in groups]


def groups_close(group_ids: Sequence[int]) -> None:
    FaultGroup.objects.filter(pk__in=group_ids, closed=None).update(closed=timezone.now(), reopened=None)


def groups_reopen(group_ids: Sequence[int]) -> None:
    FaultGroup.objects.filter(pk__in=group_ids).exclude(closed=None).update(closed=None, reopened=timezone.now())


def groups_merge(group_ids: Sequence[int]) -> None:
    """Into the one with a ticket, or else with a chosen class, or else the oldest. No ticket is lost."""
    with regrouping():
        groups = FaultGroup.objects.filter(pk__in=group_ids)
        if Ticket.objects.filter(group__in=groups).count() > 1:
            raise InsightError(_("More than one of these has a ticket. Merge the others, and close the spare ticket."))
        kept = groups.exclude(ticket=None).first() or groups.order_by("-chosen", "pk")[0]
        if groups.filter(closed=None).exists():
            groups_reopen([kept.pk])
        BadCase.objects.filter(group__in=groups).update(group=kept)
        groups.exclude(pk=kept.pk).delete()
        reclass([kept.pk])


def cases_split(case_ids: Sequence[int]) -> None:
    """They become a kind of their own."""
    with regrouping():
        cases = BadCase.objects.filter(pk__in=case_ids).exclude(group=None)
        if first := cases.last():
            left = list(cases.values_list("group", flat=True))
            cases.update(group=(group := FaultGroup.objects.create(title=title_of(first), source=first.source)))
            reclass([*left, group.pk])
