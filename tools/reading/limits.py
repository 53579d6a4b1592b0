"""How much one file may hold."""

from tools.errors import InsightError
from tools.language import gettext_noop

MAX_BYTES = 200 * 1024 * 1024
MAX_ROWS = 500_000
MAX_COLUMNS = 2_000
MAX_CELLS = 50_000_000
MAX_DEPTH = 50
MAX_TITLE_ROWS = 30
MAX_PACKING = 100
SMALL_BYTES = 4 * 1024 * 1024  # whatever so few bytes hold, they can be loaded to find out
_OBJECTS_A_ROW = 20


class UnreadableError(InsightError):
    """What is wrong with a file. `read_table` puts the file's name before the message."""


class TooDeepError(UnreadableError):
    def __init__(self) -> None:
        super().__init__(
            gettext_noop("it has more than {most} levels of nesting. Export the records as a flat list.").format(
                most=MAX_DEPTH
            )
        )


def check_bytes(size: int) -> None:
    if size > MAX_BYTES:
        raise UnreadableError(
            gettext_noop("it holds more than {most} MB, packed or unpacked. Split it into parts.").format(
                most=MAX_BYTES >> 20
            )
        )


def check_shape(rows: int, columns: int = 1) -> None:
    if rows > MAX_ROWS:
        raise UnreadableError(
            gettext_noop("it has more than {most} rows. Split it into parts.").format(most=f"{MAX_ROWS:,}")
        )
    if columns > MAX_COLUMNS or rows * columns > MAX_CELLS:
        raise UnreadableError(
            f"it has more than {MAX_COLUMNS:,} columns or {MAX_CELLS:,} cells. Delete the columns that are not needed."
        )


def check_packing(unpacked: int, packed: int) -> None:
    check_bytes(unpacked)
    if unpacked > max(SMALL_BYTES, MAX_PACKING * packed):
        raise UnreadableError(f"it unpacks to over {MAX_PACKING} times its size, as no export does. Give it unpacked.")


def check_containers(count: int) -> None:
    if count > _OBJECTS_A_ROW * MAX_ROWS:
        raise UnreadableError(f"it has more objects and lists than {MAX_ROWS:,} rows need. Split it into parts.")
