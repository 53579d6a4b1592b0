"""Probes. They pass no other middleware, since they come by address, over plain HTTP and with no session."""

import logging
import tempfile
from collections.abc import Callable
from functools import cache

from django.conf import settings
from django.db import DatabaseError, connection
from django.http import HttpRequest, JsonResponse
from django.utils.deprecation import MiddlewareMixin

from insight.operations.schema import pending
from insight.operations.stores import check_redis
from tools.errors import InsightError

logger = logging.getLogger(__name__)


def _database() -> None:
    with connection.cursor() as cursor:
        cursor.execute("SELECT 1")
    _migrated()


@cache  # a failure is not cached
def _migrated() -> None:
    if pending():
        raise InsightError("The database is not migrated. Run `insight migrate`.")


def _files() -> None:
    with tempfile.TemporaryFile(dir=settings.HOME, buffering=0) as file:
        file.write(b".")


PROBES: dict[str, dict[str, Callable[[], None]]] = {
    "/healthz": {},
    "/readyz": {"database": _database, "redis": check_redis, "files": _files},
}


class Probes(MiddlewareMixin):
    def process_request(self, request: HttpRequest) -> JsonResponse | None:
        if (checks := PROBES.get(request.path.removesuffix("/"))) is None:
            return None
        failed = [name for name, check in checks.items() if not _passes(name, check)]
        return JsonResponse({"failed": failed}, status=503 if failed else 200, headers={"Cache-Control": "no-store"})


def _passes(name: str, check: Callable[[], None]) -> bool:
    """Anyone may ask, so the cause goes only to the log."""
    try:
        check()
    except (InsightError, DatabaseError, OSError) as error:
        logger.warning("Not ready, because of %s: %s", name, error)
        return False
    return True
