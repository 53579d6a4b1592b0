"""What a set of spans adds up to, in the database or in memory."""

from dataclasses import dataclass, fields
from typing import Any

from django.db.models import Count, Q, Sum

from insight.tracing.models import CALLS

# Prefixed, since an annotation cannot have the name of a field.
SUMS = {
    "sum_calls": Count("pk", filter=Q(kind__in=CALLS)),
    "sum_failures": Count("pk", filter=Q(kind__in=CALLS) & ~Q(error="")),
    **{
        f"sum_{name}": Sum(name, default=0)
        for name in ("retries", "input_tokens", "cached_tokens", "output_tokens", "cost")
    },
}


@dataclass(frozen=True)
class Sums:
    calls: int = 0
    failures: int = 0
    retries: int = 0
    input_tokens: int = 0
    cached_tokens: int = 0
    output_tokens: int = 0
    cost: float = 0

    @classmethod
    def of(cls, row: dict[str, Any]) -> "Sums":
        """From a row that was annotated with SUMS."""
        return cls(*(row[f"sum_{field.name}"] for field in fields(cls)))

    def __add__(self, other: "Sums") -> "Sums":
        return Sums(*(value + getattr(other, name) for name, value in vars(self).items()))
