"""Keeping and removing users' files."""

import datetime
import shutil
from pathlib import Path
from typing import IO, Any

from django.conf import settings
from django.core.cache import cache
from django.core.files import File
from django.utils import timezone
from django.utils.translation import gettext as _

from insight.accounts.models import User
from insight.studies.models import Upload
from tools.errors import InsightError
from tools.reading import MAX_BYTES

UNUSED_UPLOADS_KEPT = datetime.timedelta(days=1)


def upload_save(*, owner: User, content: str, name: str, file: IO[bytes], options: dict[str, Any]) -> Upload:
    source = File(file)
    if source.size > MAX_BYTES:
        raise InsightError(_("%(name)s is larger than 200 MB. Split it into several files.") % {"name": name})
    for unused in Upload.objects.filter(task=None, created__lt=timezone.now() - UNUSED_UPLOADS_KEPT):
        upload_delete(unused)
    upload = Upload(owner=owner, content=content, name=name, options=options | {"user": owner.get_username()})
    upload.file.save(name, source)
    return upload


def upload_copy(*, owner: User, content: str, path: Path, options: dict[str, Any]) -> Upload:
    with path.open("rb") as file:
        name = path.name.encode(errors="replace").decode()
        return upload_save(owner=owner, content=content, name=name, file=file, options=options)


def upload_delete(upload: Upload) -> None:
    shutil.rmtree(Path(settings.MEDIA_ROOT, "uploads", upload.pk), ignore_errors=True)
    cache.delete(f"Preview:{upload.pk}")
    upload.delete()
