"""What the gateway keeps for one task. Every worker sees the same, and any thread may call it."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field
from typing import Any, Protocol

from agents.llm.messages import Usage


@dataclass
class Bill:
    yuan: float = 0
    usage: Usage = field(default_factory=Usage)
    # For the trace:
    provider: str = ""
    repeated: bool = False
    request: object = None
    reply: object = None


class Ledger(Protocol):
    def get(self, request_hash: str) -> dict[str, Any] | None: ...

    def put(self, request_hash: str, reply: dict[str, Any]) -> None: ...

    def reserve(self, name: str, yuan: float) -> AbstractContextManager[Bill]:
        """Sets `yuan` aside or raises BudgetError. On leaving, what the bill says is charged instead."""


class Notebook:
    """A ledger with no budget, for calls that belong to no task."""

    def __init__(self) -> None:
        self.replies: dict[str, dict[str, Any]] = {}
        self.bills: list[tuple[str, Bill]] = []

    def get(self, request_hash: str) -> dict[str, Any] | None:
        return self.replies.get(request_hash)

    def put(self, request_hash: str, reply: dict[str, Any]) -> None:
        self.replies[request_hash] = reply

    @contextmanager
    def reserve(self, name: str, yuan: float) -> Iterator[Bill]:
        self.bills.append((name, bill := Bill()))
        yield bill
