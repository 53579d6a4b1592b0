"""XLSX workbooks."""

import datetime
import io
import re
import shutil
import zipfile
import zlib
from collections import Counter

from tools.language import gettext_noop
from tools.reading.grids import Table, known_names, table_from
from tools.reading.limits import MAX_COLUMNS, MAX_TITLE_ROWS, UnreadableError, check_bytes, check_packing, check_shape

# Cells that close at once are only formatted, and the parser passes over them.
_COLUMN = re.compile(rb"""\sr\s*=\s*["']([A-Za-z]+)\d[^<>]*(?<!/)>""")
_LONG_ROW_NUMBER = re.compile(rb"""\sr\s*=\s*["'][A-Za-z]+(\d{4,12})[^<>]*(?<!/)>""")
_UNPLACED_CELL = re.compile(rb"<c(?:>| (?![^<>]*r=))")
_SHARED_CELL = re.compile(rb"""t=["']s["'][^<>]*>\s*<(?:\w+:)?v>(\d{1,9})<""")
_SHARED_END = re.compile(rb"</(?:\w+:)?si>|<(?:\w+:)?si/>")
_TAIL_BYTES = 100_000


def read_workbook(data: bytes) -> Table:
    """The sheet with most known headers, then most rows, joined by the sheets that have the same headers."""
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        _check_size(zipfile.ZipFile(io.BytesIO(data)), len(data))
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        grids = [
            [list(map(_cell, row)) for row in book.get_sheet_by_name(name, load_merged_cells=False).to_python()]
            for name in book.sheet_names
        ]
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, RuntimeError, ValueError, CalamineError) as fault:
        raise UnreadableError(
            gettext_noop("it is not a sound XLSX workbook. Unpack it if it is an archive, or save it again.")
        ) from fault
    tables = [table_from(grid) for grid in grids if any(cell.strip() for row in grid for cell in row)] or [
        table_from([])
    ]
    best = max(tables, key=lambda table: (bool(table.rows), min(known_names(table.headers), 3), len(table.rows)))
    alike = [table for table in tables if table.headers == best.headers]
    rows = [row for table in alike for row in table.rows]
    check_shape(len(rows), len(best.headers))
    return Table(best.headers, rows, sum(table.blank_rows for table in alike), best.caption)


def _check_size(archive: zipfile.ZipFile, packed: int) -> None:
    """The parser fills the rectangle up to the farthest cell and copies each shared string, so measure both first."""
    archive.getinfo("xl/workbook.xml")
    check_packing(sum(member.file_size for member in archive.infolist()), packed)
    parts = [_unpacked(archive, member) for member in archive.infolist()]
    lengths = [len(string) for part in parts if b"sst" in part[:500] for string in _SHARED_END.split(part)]
    characters = cells = 0
    for sheet in (part for part in parts if b"sheetData" in part):
        check_shape(_extent(sheet[-_TAIL_BYTES:])[0] - MAX_TITLE_ROWS)  # the last rows tell at once of too many
        rows, columns = _extent(sheet)
        check_shape(rows - MAX_TITLE_ROWS, columns)
        cells += rows * columns
        check_shape(cells // MAX_COLUMNS, MAX_COLUMNS)
        uses = Counter(map(int, _SHARED_CELL.findall(sheet)))
        characters += sum(lengths[index] * count for index, count in uses.items() if index < len(lengths))
        check_bytes(characters)


def _unpacked(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    """In pieces: read at once, a member that understates its size is unpacked in full, and any other is held twice."""
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise zipfile.BadZipFile
    with archive.open(member) as file:
        shutil.copyfileobj(file, whole := io.BytesIO())
    return whole.getvalue()


def _extent(sheet: bytes) -> tuple[int, int]:
    """At most how many rows and columns hold values."""
    rows = max(map(int, set(_LONG_ROW_NUMBER.findall(sheet))), default=1000)
    columns = max(map(_column_number, set(_COLUMN.findall(sheet))), default=0)
    if _UNPLACED_CELL.search(sheet):
        lines = sheet.split(b"</row>")
        rows = max(rows, len(lines), *map(int, re.findall(rb' r="(\d{1,12})"', sheet)))
        columns += max(line.count(b"<c") for line in lines)
    return rows, columns


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters.upper()[:5])))


def _cell(value: object) -> str:
    if isinstance(value, float):
        # A spreadsheet keeps 15 digits, so a longer id has lost its end and must not pass for a whole one.
        return str(int(value)) if value.is_integer() and abs(value) < 1e15 else repr(value)
    return value.isoformat() if isinstance(value, datetime.date) else str(value)
