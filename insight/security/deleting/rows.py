"""A task's own rows. SQLite has one writer, so the many and the large go a few at a time."""

import time
from typing import Any

from django.db import transaction
from django.db.models import F, QuerySet, Sum

from insight.accounts.quotas import month_start
from insight.security.models import Deletion
from insight.studies.models import EvidenceRow, EvidenceSet, MentionRow
from insight.tracing.models import Exchange
from insight.workflow.models import Checkpoint, Task

MANY, LARGE = 2000, 20  # rows a transaction


def rows_erase(task: Task) -> None:
    _move_spending(task)
    for key in EvidenceSet.objects.filter(step__task=task).values_list("pk", flat=True):
        _in_batches(MentionRow.objects.filter(set=key), MANY)
        _in_batches(EvidenceRow.objects.filter(set=key), MANY)
    for rows in (Exchange.objects.filter(span__task=task), task.corrections.all(), task.spans.filter(span=None)):
        _in_batches(rows, MANY // 10)
    for large in (Checkpoint.objects.filter(step__task=task), task.paid_replies.all(), task.bad_cases.all()):
        _in_batches(large, LARGE)
    with transaction.atomic():
        _move_spending(task)
        Deletion.objects.filter(pk=task.pk).update(erased=True)
        Task.objects.filter(pk=task.pk).delete()


@transaction.atomic
def _move_spending(task: Task) -> None:
    paid = task.spans.filter(cost__gt=0, started__gte=month_start())
    yuan = paid.aggregate(yuan=Sum("cost", default=0))["yuan"]
    Deletion.objects.filter(pk=task.pk).update(yuan=F("yuan") + yuan)
    paid.update(cost=0)


def _in_batches(rows: QuerySet[Any], size: int) -> None:
    while keys := list(rows.order_by().values_list("pk", flat=True)[:size]):
        began = time.monotonic()
        rows.model.objects.filter(pk__in=keys).only("pk").delete()
        time.sleep(time.monotonic() - began)  # SQLite's other writers poll for the lock, and do not queue for it
