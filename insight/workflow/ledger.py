"""What a task has set aside for language models, and what it has paid."""

import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import timedelta

from django.conf import settings
from django.db import connection
from django.db.models import Q, Sum
from django.utils import timezone

from agents.llm.config import Config
from agents.llm.errors import BudgetError, ModelError
from agents.llm.ledger import Bill
from insight.accounts.models import locked_user
from insight.accounts.quotas import paid_calls
from insight.tracing.models import Span
from insight.tracing.spans import open_span, timing
from insight.workflow.models import CANCELLED, locked
from insight.workflow.paying import Replies, Room, rooms
from tools.language import gettext_noop

POLL_SECONDS = 0.2


class TaskLedger(Replies):
    """A call's span is its reservation: it starts at the most that the call can cost, and ends at what it did."""

    def before_paying(self) -> None:
        """The reservation decides."""

    @contextmanager
    def reserve(self, name: str, yuan: float) -> Iterator[Bill]:
        with closing(connection):
            while not (row := self._reserved(name, yuan)):
                time.sleep(POLL_SECONDS)
        bill = Bill()
        with closing(connection), timing(row):
            try:
                yield bill
            finally:
                usage, row.cost = bill.usage, bill.yuan
                row.input_tokens = usage.input + usage.cache_write + usage.cache_read
                row.cached_tokens, row.output_tokens = usage.cache_read, usage.output
                row.provider, row.retries = bill.provider, int(bill.repeated)
                row.note(bill.request, bill.reply)

    def _reserved(self, name: str, yuan: float) -> Span | None:
        """None while it is only the calls in flight that leave no room: they will cost less than they set aside."""
        config: Config = settings.LLM
        lost = timezone.now() - timedelta(seconds=config.timeout("large", config.max_output_tokens))
        calls, over = Q(kind="model"), Q(seconds__isnull=False) | Q(started__lt=lost)
        with locked(self.task_id) as task, locked_user(task.owner_id) as owner:
            if task.state == CANCELLED:
                raise ModelError("The task was cancelled.")
            flying = Sum("cost", filter=calls & ~over, default=0)
            sums = task.spans.aggregate(models=Sum("cost", filter=calls, default=0), flying=flying)
            models, (budget, quota) = Room(config.budget - sums["models"], "INSIGHT_LLM_BUDGET"), rooms(task)
            owners = paid_calls(owner).aggregate(yuan=flying)["yuan"]
            for room, set_aside in ((models, sums["flying"]), (budget, sums["flying"]), (quota, owners)):
                if yuan > room.yuan + set_aside:
                    raise BudgetError(
                        gettext_noop("{name} may cost ¥{yuan}, which is more than is left. Raise {limit}.").format(
                            name=name, yuan=f"{yuan:.2f}", limit=room.limit
                        )
                    )
            fits = yuan <= min(models, budget, quota).yuan
            return open_span(self.task_id, "model", name, cost=yuan) if fits else None
