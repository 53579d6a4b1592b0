from pathlib import Path

from django.conf import settings


def archive_folder(task):
    return Path(settings.MEDIA_ROOT) / "archive" / task.pk
