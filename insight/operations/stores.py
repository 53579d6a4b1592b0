"""Reaching the database and Redis, with plain errors."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.core.management import call_command
from django.db import DatabaseError, connection
from filelock import FileLock

from insight.operations.schema import pending
from insight.workflow.outages import DiskFullError, explaining, is_full_disk
from tools.errors import InsightError


def check_redis() -> None:
    if url := settings.ENVIRONMENT.redis_url:
        import redis

        try:
            with redis.Redis.from_url(url, socket_connect_timeout=5, socket_timeout=5) as client:
                client.ping()
        except (redis.RedisError, ValueError) as error:
            raise InsightError(f"Cannot reach Redis: {error} Check REDIS_URL.") from error


def migrate() -> None:
    """Only where needed, and one process at a time."""
    with explaining(), FileLock(settings.HOME / "migration.lock"), database_used():
        if pending():
            call_command("migrate", verbosity=0, skip_checks=True)
        call_command("createcachetable", verbosity=0)


@contextmanager
def database_used() -> Iterator[None]:
    try:
        connection.ensure_connection()
        yield
    except DatabaseError as error:
        if is_full_disk(error):
            raise DiskFullError from error
        cause = str(error).splitlines()[0]
        raise InsightError(f"Cannot open the database: {cause}. Check DATABASE_URL and INSIGHT_HOME.") from error
