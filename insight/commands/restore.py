from argparse import Namespace

import django

from insight.operations.restore import backup_restore
from insight.operations.stores import database_used, migrate


def main(arguments: Namespace) -> None:
    django.setup()
    with database_used():
        manifest = backup_restore(arguments.file)
    migrate()
    print(f"Restored {manifest}.")
