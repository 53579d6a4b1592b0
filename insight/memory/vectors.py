"""The nearest rows to a vector: by pgvector on PostgreSQL, and by NumPy on SQLite."""

import json
from typing import Any, TypeVar

import numpy as np
from django.db import connection, transaction
from django.db.models import F, Model, QuerySet
from pgvector import HalfVector
from pgvector.django import CosineDistance, HalfVectorField

M = TypeVar("M", bound=Model)
DIMENSIONS = 384
# The index is filtered after it is scanned, so it misses most where few rows are allowed. Those are all compared.
MOST_COMPARED = 15_000
SEARCH_SETTINGS = {
    "hnsw.iterative_scan": "relaxed_order",
    "hnsw.ef_search": 400,
    # The planner cannot tell how few tasks the permission rule leaves, and would read every entry to join them.
    "enable_hashjoin": "off",
    "enable_mergejoin": "off",
    "max_parallel_workers_per_gather": 0,
}


class MeaningField(HalfVectorField):
    """A unit vector at the encoder's own precision. SQLite gets bytes, since parsing text would be most of a search."""

    def get_db_prep_value(self, value: Any, connection: Any, prepared: bool = False) -> Any:
        if connection.vendor == "sqlite":
            return np.asarray(value, np.float16).tobytes()
        return super().get_db_prep_value(value, connection, prepared)

    def from_db_value(self, value: Any, expression: Any, connection: Any) -> Any:
        if connection.vendor == "sqlite":
            return np.frombuffer(value, np.float16)
        return np.array(json.loads(value), np.float16)


def nearest(rows: QuerySet[M], vector: np.ndarray, limit: int) -> list[tuple[float, M]]:
    """Nearest first, each with its cosine. The rows have a `vector`."""
    cosines = (_in_postgresql if connection.vendor == "postgresql" else _in_numpy)(rows, vector, limit)
    found = rows.model._default_manager.filter(pk__in=cosines).select_related("task").defer("vector")
    return sorted(((cosines[row.pk], row) for row in found), key=lambda pair: (-pair[0], pair[1].pk))


def _in_postgresql(rows: QuerySet[M], vector: np.ndarray, limit: int) -> dict[int, float]:
    measured = rows.annotate(distance=CosineDistance("vector", HalfVector(vector)))
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute("; ".join(f"SET LOCAL {name} = {value}" for name, value in SEARCH_SETTINGS.items()))
        many = rows.order_by()[MOST_COMPARED:].exists()
        order = F("distance") if many else F("distance") + 0.0  # no index serves a sum
        return {key: 1 - far for key, far in measured.order_by(order).values_list("pk", "distance")[:limit]}


def _in_numpy(rows: QuerySet[M], vector: np.ndarray, limit: int) -> dict[int, float]:
    if not (stored := list(rows.order_by().values_list("pk", "vector"))):
        return {}
    keys, vectors = zip(*stored, strict=True)
    cosines = np.concatenate(vectors).reshape(len(keys), -1).astype(np.float32) @ vector.astype(np.float32)
    return {keys[at]: float(cosines[at]) for at in np.argsort(-cosines, kind="stable")[:limit]}
