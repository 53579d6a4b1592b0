"""Setting Django up for a command."""

from argparse import ArgumentParser

import django
from django.core.management import execute_from_command_line, get_commands

from insight.operations.stores import check_redis, migrate


def prepare() -> None:
    django.setup()
    migrate()
    check_redis()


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
