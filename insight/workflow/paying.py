"""What calls to paid services share across retries and workers.

Any thread may call these, so each closes the database connection that it opened.
"""

import json
import time
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

from django.conf import settings
from django.db import connection, transaction

from insight.accounts.quotas import spend_of
from insight.memory.rules import past_keeping
from insight.tracing.spans import cost_of, record_cost
from insight.workflow.models import PaidReply, RateLimit, Task
from insight.workflow.outages import patiently
from tools.errors import InsightError
from tools.language import gettext_noop
from tools.sources.plans import YUAN_PER_USD


class Room(NamedTuple):
    yuan: float
    limit: str  # what to raise for more


@dataclass(frozen=True)
class Replies:
    """A retry does not pay again, and a new task gets fresh data."""

    task_id: str

    def get(self, request_hash: str) -> dict[str, Any] | None:
        with closing(connection):
            reply = PaidReply.objects.filter(task=self.task_id, request_hash=request_hash).first()
            if not reply:
                self.before_paying()
        return json.loads(reply.body) if reply else None

    def before_paying(self) -> None:
        """Otherwise each resumption of a task at its limit would buy one more call."""
        if (room := _least_room(self.task_id)).yuan <= 0:
            raise _spent(self.task_id, room)

    def put(self, request_hash: str, reply: dict[str, Any]) -> None:
        store = partial(PaidReply.objects.update_or_create, task_id=self.task_id, request_hash=request_hash)
        with closing(connection):
            patiently(lambda: store(defaults={"body": json.dumps(reply)}))


def expire_replies() -> None:
    PaidReply.objects.filter(task__in=past_keeping()).delete()


def yuan_per_usd() -> float:
    return settings.ENVIRONMENT.yuan_per_usd or YUAN_PER_USD


def budget_of(task: Task) -> float:
    """The installation's budget holds even if it was lowered after the task began."""
    own = task.input.get("budget")
    return float(settings.ENVIRONMENT.budget if own is None else min(own, settings.ENVIRONMENT.budget))


def rooms(task: Task) -> tuple[Room, Room]:
    """What is left of the task's budget, and of its owner's month."""
    budget, quota = budget_of(task), spend_of(task.owner)
    setting = "INSIGHT_BUDGET" if budget == settings.ENVIRONMENT.budget else "the study's budget"
    return Room(budget - cost_of(task.pk), setting), Room(quota.left, "its owner's monthly quota")


def charge(task_id: str, name: str, *, yuan: float, seconds: float) -> None:
    """For a call whose reply is already stored. Past the budget or the quota, it stops the step."""
    with closing(connection):
        record_cost(task_id, name, yuan=yuan, seconds=seconds)
        if (room := _least_room(task_id)).yuan < 0:
            raise _spent(task_id, room)


def _least_room(task_id: str) -> Room:
    return min(rooms(Task.objects.select_related("owner").get(pk=task_id)))


def _spent(task_id: str, room: Room) -> InsightError:
    cost = cost_of(task_id)
    return InsightError(
        gettext_noop("The task has cost ¥{cost}, and nothing is left. Raise {limit}, then resume it.").format(
            cost=f"{cost:.2f}", limit=room.limit
        )
    )


class SharedLimiter:
    def wait(self, bucket: str, per_second: float) -> None:
        time.sleep(max(0, self.reserve(bucket, per_second) - time.time()))

    def reserve(self, bucket: str, per_second: float) -> float:
        """The time of this caller's turn."""
        with closing(connection), transaction.atomic():
            limit, _ = RateLimit.objects.select_for_update().get_or_create(bucket=bucket)
            turn = max(time.time(), limit.free_at)
            limit.free_at = turn + 1 / per_second
            limit.save()
        return turn
