"""Setting Django up for a command."""

from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import contextmanager

import django
from django.conf import settings
from django.core.management import call_command, execute_from_command_line, get_commands
from django.db import DatabaseError, connection
from filelock import FileLock

from insight.operations.schema import pending
from tools.errors import InsightError


def prepare() -> None:
    django.setup()
    migrate()
    check_redis()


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
    with FileLock(settings.HOME / "migration.lock"), database_used():
        if pending():
            call_command("migrate", verbosity=0, skip_checks=True)
        call_command("createcachetable", verbosity=0)


def django_command(argv: list[str], parser: ArgumentParser) -> None:
    django.setup()
    if argv[0] not in get_commands():
        parser.parse_args(argv)  # exits, with the commands that there are
    if argv == ["migrate"]:  # with its lock, its cache table and its plain errors
        migrate()
        print("The database is up to date.")
        return
    if argv[0] in ("changepassword", "createsuperuser"):
        from insight.accounts.models import local_owner

        prepare()
        local_owner()
    execute_from_command_line(["insight", *argv])


@contextmanager
def database_used() -> Iterator[None]:
    try:
        connection.ensure_connection()
        yield
    except DatabaseError as error:
        cause = str(error).splitlines()[0]
        raise InsightError(f"Cannot open the database: {cause}. Check DATABASE_URL and INSIGHT_HOME.") from error
