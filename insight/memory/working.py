"""Working memory: what saves time for a day, and that nothing needs in order to resume."""

from typing import TypeVar

from django.conf import settings
from django.core.cache import cache, caches
from django.core.cache.backends.db import DatabaseCache
from django.db import connection
from django.utils import timezone
from pydantic import BaseModel

M = TypeVar("M", bound=BaseModel)
SECONDS = 24 * 3600


def remember(key: str, value: BaseModel) -> None:
    """A value past the limit is not kept; its caller computes it again."""
    data = value.model_dump_json().encode()
    if len(data) <= settings.TRACING.memory_key_mb * 1e6:
        cache.set(f"{type(value).__name__}:{key}", data, SECONDS)


def recall(kind: type[M], key: str) -> M | None:
    data = cache.get(f"{kind.__name__}:{key}")
    return None if data is None else kind.model_validate_json(data)


def forget_expired() -> None:
    """Redis does this itself. The database cache deletes an expired row only if it is read, or the table is full."""
    if isinstance(caches["default"], DatabaseCache):
        table, now = settings.CACHES["default"]["LOCATION"], connection.ops.adapt_datetimefield_value(timezone.now())
        with connection.cursor() as cursor:
            cursor.execute(f"DELETE FROM {table} WHERE expires < %s", [now])
