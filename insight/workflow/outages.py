"""A database that is away, and a disk that is full. Neither is the fault of the work that meets it."""

import errno
import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from django.db import InterfaceError, OperationalError, connection

from tools.errors import InsightError, TransientError
from tools.language import gettext_noop

T = TypeVar("T")
OUTAGES = (OperationalError, InterfaceError)
PATIENCE_SECONDS = 300
PAUSE_SECONDS = 0.5
NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
SQLITE_NO_ROOM = (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR_WRITE, sqlite3.SQLITE_IOERR_SHMSIZE)
POSTGRESQL_NO_ROOM = "53100"
POSTGRESQL_AWAY = ("08", "40", "57")  # classes of error: the connection, a deadlock, a shutdown


class DiskFullError(InsightError):
    def __init__(self) -> None:
        super().__init__(
            gettext_noop("The disk is full. Free some space for INSIGHT_HOME and the database, then resume the study.")
        )


def explained(error: Exception) -> InsightError | None:
    """None for an error of any other kind."""
    if is_full_disk(error):
        return DiskFullError()
    if isinstance(error, OUTAGES):
        cause = str(error).partition("\n")[0]
        return TransientError(
            gettext_noop("The database did not answer ({cause}). Check that it runs, then resume the study.").format(
                cause=cause
            )
        )
    return None


@contextmanager
def explaining() -> Iterator[None]:
    """For a command: one message in place of a traceback."""
    try:
        yield
    except (OSError, *OUTAGES) as error:
        if told := explained(error):
            raise told from error
        raise


def patiently(write: Callable[[], T]) -> T:
    """Waits out a restart of the database, for what is costly to lose. `write` must be safe to repeat."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while True:
        try:
            return write()
        except OUTAGES as error:
            if connection.in_atomic_block or not _passes(error) or time.monotonic() > deadline:
                raise
        connection.close()
        time.sleep(PAUSE_SECONDS)


def _passes(error: Exception) -> bool:
    """A broken connection has no code at all."""
    driver = error.__cause__
    if code := getattr(driver, "sqlite_errorcode", None):
        return bool(code == sqlite3.SQLITE_BUSY)
    return not (state := getattr(driver, "sqlstate", None)) or state.startswith(POSTGRESQL_AWAY)


def is_full_disk(error: Exception) -> bool:
    if isinstance(error, OSError):
        return error.errno in NO_ROOM
    driver = error.__cause__
    return (
        getattr(driver, "sqlite_errorcode", None) in SQLITE_NO_ROOM
        or getattr(driver, "sqlstate", None) == POSTGRESQL_NO_ROOM
    )
