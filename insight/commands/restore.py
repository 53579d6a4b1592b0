from argparse import Namespace

import django

from insight.commands.project import database_used, migrate
from insight.operations.restore import backup_restore


def main(arguments: Namespace) -> None:
    django.setup()
    with database_used():
        manifest = backup_restore(arguments.file)
    migrate()
    print(f"Restored {manifest}.")
