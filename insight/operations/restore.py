"""A backup into an installation that holds nothing, on either database."""

import json
import shutil
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from django.conf import settings
from django.core.management.color import no_style
from django.db import DatabaseError, connection, transaction

from insight.operations import schema
from insight.operations.backup import FOLDERS, FORMAT, HOME, MANIFEST, ROWS, SECRET, Manifest, files_in, scratch
from insight.operations.rows import rows_load
from tools.errors import InsightError

FILLED_BY_MIGRATING = ("auth_permission", "django_content_type")
ELSEWHERE = "Restore into a new INSIGHT_HOME and, with DATABASE_URL, a new database."
NEWER = "{} was made by a newer version of this program. Upgrade, then restore it."


def backup_restore(source: Path) -> Manifest:
    """The database is left in the backup's shape, for the caller to migrate."""
    with _verified(source) as (archive, manifest), scratch() as unpacked:
        _refuse_another_secret(archive.read(SECRET).decode())
        _refuse_overwriting(manifest)
        archive.extractall(unpacked, [SECRET, *_files(archive)])
        for path in unpacked.rglob("*"):
            path.chmod(0o700 if path.is_dir() else 0o600)
        schema.migrate_to(manifest.migrations)
        with transaction.atomic():
            _load(archive, schema.tables(manifest.migrations))
            _move_in(unpacked)
    return manifest


@contextmanager
def _verified(source: Path) -> Iterator[tuple[ZipFile, Manifest]]:
    with source.open("rb") as file:
        try:
            archive = ZipFile(file)
            manifest = _manifest(archive, source)
        # The ZIP reader raises the last three for a header that points nowhere, or names a method that it lacks.
        except (BadZipFile, zlib.error, EOFError, KeyError, TypeError, ValueError, OSError, RuntimeError) as error:
            raise InsightError(f"{source} is damaged, or is not a backup. Copy it again, or use another.") from error
        yield archive, manifest


def _manifest(archive: ZipFile, source: Path) -> Manifest:
    if (written := json.loads(archive.read(MANIFEST)))["format"] > FORMAT:
        raise InsightError(NEWER.format(source))
    if (manifest := Manifest.model_validate(written)).migrations - schema.known():
        raise InsightError(NEWER.format(source))
    missing = {SECRET, *map(ROWS.format, manifest.rows)} - set(archive.namelist())
    if missing or len(_files(archive)) != manifest.files or archive.testzip():
        raise BadZipFile
    return manifest


def _files(archive: ZipFile) -> list[str]:
    return [name for name in archive.namelist() if name.startswith(HOME)]


def _refuse_another_secret(secret: str) -> None:
    if settings.ENVIRONMENT.secret_key and secret != settings.SECRET_KEY:
        raise InsightError(
            "INSIGHT_SECRET_KEY is not the backup's secret, so every link that was sent would stop working. "
            "Unset it, and the backup's secret is used."
        )


def _refuse_overwriting(manifest: Manifest) -> None:
    if name := next(files_in(settings.HOME), None):
        raise InsightError(f"{settings.HOME} holds files already, such as {name}. {ELSEWHERE}")
    if (shape := schema.applied()) - manifest.migrations:
        raise InsightError(f"The database was set up by a later version than the backup's. {ELSEWHERE}")
    for table_name, table in schema.tables(shape).items():
        if table_name not in FILLED_BY_MIGRATING and table._base_manager.exists():
            raise InsightError(f"The database holds data already, in {table_name}. {ELSEWHERE}")


def _load(archive: ZipFile, tables: dict[str, schema.Table]) -> None:
    """In any order, since foreign keys are checked last."""
    with connection.cursor() as cursor:
        for name in tables.keys() & FILLED_BY_MIGRATING:
            cursor.execute(f"DELETE FROM {name}")
        for name, table in tables.items():
            with archive.open(ROWS.format(name)) as file, _explained(name):
                rows_load(table, file)
        with _explained("a table"):
            connection.check_constraints()
        for statement in connection.ops.sequence_reset_sql(no_style(), list(tables.values())):
            cursor.execute(statement)


@contextmanager
def _explained(table: str) -> Iterator[None]:
    try:
        yield
    except DatabaseError as error:
        raise InsightError(
            f"The database refused a row of {table}: {str(error).splitlines()[0]}. Nothing was restored. "
            "Make room, or correct that row where the backup was made and back up again."
        ) from error


def _move_in(unpacked: Path) -> None:
    for folder in FOLDERS:
        if (restored := unpacked / HOME / folder).exists():
            shutil.rmtree(settings.HOME / folder, ignore_errors=True)  # it holds no file that a backup would keep
            restored.rename(settings.HOME / folder)
    (unpacked / SECRET).replace(settings.HOME / SECRET)
