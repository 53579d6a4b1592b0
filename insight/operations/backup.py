"""One ZIP file with the rows of one moment, the files of that moment, and the secret."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from django.conf import settings
from django.db import connection
from django.utils import timezone
from filelock import FileLock
from pydantic import BaseModel

from insight.operations import schema
from insight.operations.rows import rows_dump
from tools.errors import InsightError

FORMAT = 1
MANIFEST, SECRET, ROWS, HOME = "manifest.json", "secret", "rows/{}.jsonl", "home/"
FOLDERS = ("files", "columns", "mail")
REBUILT = Path("files", "index")
# Neither holds up a writer, as Django's own transactions would on SQLite.
SNAPSHOT = {"sqlite": "BEGIN DEFERRED", "postgresql": "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY"}


class Manifest(BaseModel):
    format: int
    made: datetime
    migrations: schema.Shape
    rows: dict[str, int]
    files: int

    def __str__(self) -> str:
        return f"{sum(self.rows.values()):,} rows and {self.files:,} files, as of {self.made:%Y-%m-%d %H:%M} UTC"


def backup_write(target: Path) -> Manifest:
    if target.exists():
        raise InsightError(f"{target} exists already. Name a new file.")
    if not target.parent.is_dir():
        raise InsightError(f"There is no folder {target.parent}. Create it, or name another.")
    with scratch() as held, _whole_or_absent(target) as archive:
        shape = _shape()
        _hold_files(held)  # before the moment, for those that are deleted just after it
        with _snapshot() as made:
            _hold_files(held)
            rows = {name: _write_table(archive, name, table) for name, table in schema.tables(shape).items()}
        manifest = Manifest(format=FORMAT, made=made, migrations=shape, rows=rows, files=_write_files(archive, held))
        archive.writestr(SECRET, settings.SECRET_KEY)
        archive.writestr(MANIFEST, manifest.model_dump_json())
    return manifest


@contextmanager
def scratch() -> Iterator[Path]:
    """An empty folder in the home. Meanwhile no other backup or restore runs."""
    folder = settings.HOME / "backup.partial"
    with FileLock(settings.HOME / "backup.lock"):
        shutil.rmtree(folder, ignore_errors=True)  # what a killed one left
        folder.mkdir(mode=0o700)
        try:
            yield folder
        finally:
            shutil.rmtree(folder)


def files_in(home: Path) -> Iterator[Path]:
    for folder in FOLDERS:
        for parent, _, names in os.walk(home / folder, onerror=_raise_unless_gone, followlinks=True):
            if not (inside := Path(parent).relative_to(home)).is_relative_to(REBUILT):
                yield from (inside / name for name in names)


def _raise_unless_gone(error: OSError) -> None:
    if not isinstance(error, FileNotFoundError):
        raise error


def _shape() -> schema.Shape:
    if not (shape := schema.applied()):
        raise InsightError(f"There is nothing to back up in {settings.HOME}. Check INSIGHT_HOME and DATABASE_URL.")
    if shape - schema.known():
        raise InsightError("The database belongs to a newer version of this program. Back it up with that version.")
    return shape


@contextmanager
def _snapshot() -> Iterator[datetime]:
    with connection.cursor() as cursor:
        cursor.execute(SNAPSHOT[connection.vendor])
        try:
            cursor.execute("SELECT count(*) FROM django_migrations")  # the first read fixes the moment
            yield timezone.now()
        finally:
            cursor.execute("ROLLBACK")


def _hold_files(held: Path) -> None:
    """A hard link takes no time or space, and outlives the file's deletion or replacement."""
    for name in files_in(settings.HOME):
        (held / name).parent.mkdir(parents=True, exist_ok=True)
        (link := held / "link").unlink(missing_ok=True)
        with suppress(FileNotFoundError):
            link.hardlink_to(settings.HOME / name)
            link.replace(held / name)


def _write_table(archive: ZipFile, name: str, table: schema.Table) -> int:
    with archive.open(ROWS.format(name), "w", force_zip64=True) as file:
        return rows_dump(table, file)


def _write_files(archive: ZipFile, held: Path) -> int:
    names = list(files_in(held))
    for name in names:
        archive.write(held / name, HOME + name.as_posix())
    return len(names)


@contextmanager
def _whole_or_absent(target: Path) -> Iterator[ZipFile]:
    """Only its owner can read it."""
    descriptor, draft = tempfile.mkstemp(dir=target.parent, prefix=f"{target.name}.", suffix=".partial")
    try:
        with os.fdopen(descriptor, "wb") as file:
            with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1, strict_timestamps=False) as archive:
                yield archive
            file.flush()
            os.fsync(descriptor)
        Path(draft).replace(target)
    finally:
        Path(draft).unlink(missing_ok=True)
