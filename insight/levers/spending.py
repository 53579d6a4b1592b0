"""Language models for a replay or a run. No task pays for them, or keeps their replies."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from django.conf import settings

from agents.llm import Gateway
from agents.llm.errors import BudgetError
from agents.llm.ledger import Bill, Notebook
from insight.workflow.paying import yuan_per_usd
from insight.workflow.turns import stepping_aside


class Purse(Notebook):
    def __init__(self, providers: Sequence[str], budget: float, setting: str) -> None:
        super().__init__()
        self._providers, self._budget, self._setting, self._lock = providers, budget, setting, threading.Lock()

    @property
    def spent(self) -> float:
        return sum(bill.yuan for _, bill in self.bills)

    def gateway(self) -> Gateway | None:
        providers = [provider for provider in settings.ENVIRONMENT.providers() if provider.name in self._providers]
        return Gateway(providers, settings.LLM, self, yuan_per_usd(), waiting=stepping_aside) if providers else None

    @contextmanager
    def reserve(self, name: str, yuan: float) -> Iterator[Bill]:
        """While the call is open, it counts as the most that it can cost."""
        with self._lock:
            if self.spent + yuan > self._budget:
                raise BudgetError(f"{name} may cost ¥{yuan:.2f}, which is more than is left. Raise {self._setting}.")
            self.bills.append((name, held := Bill(yuan)))
        bill = Bill()
        try:
            yield bill
        finally:
            held.yuan = bill.yuan


def keyed_providers() -> list[str]:
    return [provider.name for provider in settings.ENVIRONMENT.providers()]
