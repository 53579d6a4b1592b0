from argparse import Namespace

import django
from django.conf import settings

from insight.commands.output import note
from insight.operations.backup import backup_write
from insight.operations.stores import database_used


def main(arguments: Namespace) -> None:
    django.setup()
    with database_used():
        print(f"{arguments.file} holds {backup_write(arguments.file)}.")
    if bucket := settings.DELIVERY.s3_bucket:
        note(f"The delivered reports in the bucket {bucket} are not in it. Keep that bucket, or copy it too.")
