"""What a user may start and spend in a calendar month, in UTC."""

import datetime
import math
from dataclasses import dataclass
from typing import Any

from django.conf import settings
from django.db.models import Aggregate, Count, OuterRef, Q, QuerySet, Subquery, Sum
from django.db.models.functions import Coalesce
from django.utils import timezone
from django.utils.translation import gettext as _

from insight.accounts.models import User
from insight.security.models import Deletion
from insight.tracing.models import Span
from tools.errors import InsightError


class QuotaError(InsightError):
    pass


@dataclass(frozen=True)
class Allowance:
    used: float
    limit: int | None

    @property
    def left(self) -> float:
        return math.inf if self.limit is None else self.limit - self.used


def studies_of(user: User) -> Allowance:
    started = user.tasks.filter(workflow_name="study", created__gte=month_start()).count() + _erased(user).count()
    return Allowance(started, _limit(user, user.quota_studies, settings.ENVIRONMENT.quota_studies))


def spend_of(user: User) -> Allowance:
    spent = paid_calls(user).aggregate(yuan=Sum("cost", default=0))["yuan"]
    spent += _deleted(user).aggregate(sum=Sum("yuan", default=0))["sum"]
    return Allowance(spent, _limit(user, user.quota_yuan, settings.ENVIRONMENT.quota_yuan))


def paid_calls(user: User | OuterRef) -> QuerySet[Span]:
    return Span.objects.filter(task__owner=user, started__gte=month_start(), cost__gt=0)


def with_usage(people: QuerySet[User]) -> QuerySet[User]:
    """Each with the month's `studies` and `yuan`, in one query."""
    user = OuterRef("pk")
    started = Q(tasks__workflow_name="study", tasks__created__gte=month_start())
    studies = Count("tasks", filter=started) + _total(_erased(user), "owner", Count("pk"))
    yuan = _total(paid_calls(user), "task__owner", Sum("cost")) + _total(_deleted(user), "owner", Sum("yuan"))
    return people.annotate(studies=studies, yuan=yuan)


def _deleted(user: User | OuterRef) -> QuerySet[Deletion]:
    """Deleting a study hands no quota back."""
    return Deletion.objects.filter(owner=user, created__gte=month_start())


def _erased(user: User | OuterRef) -> QuerySet[Deletion]:
    return _deleted(user).filter(erased=True, workflow_name="study", started__gte=month_start())


def _total(rows: QuerySet[Any], owner: str, total: Aggregate) -> Coalesce:
    found = Subquery(rows.order_by().values(owner).annotate(total=total).values("total"))
    return Coalesce(found, 0, output_field=found.output_field)


def quota_check(user: User, *, pays: bool) -> None:
    """Before a new study, under `locked_user`."""
    if (studies := studies_of(user)).left < 1:
        message = _("This month's quota of %(limit)d studies is used up. Ask a researcher to raise it.")
        raise QuotaError(message % {"limit": studies.limit})
    if pays and (spend := spend_of(user)).left <= 0:
        message = _("This month's quota of ¥%(limit)d is spent. Ask a researcher to raise it.")
        raise QuotaError(message % {"limit": spend.limit})


def _limit(user: User, own: int | None, default: int) -> int | None:
    """An administrator, as whom commands act, has no default quota."""
    return default if own is None and not user.is_superuser else own


def month_start() -> datetime.datetime:
    return timezone.now().replace(day=1, hour=0, minute=0, second=0, microsecond=0)
