"""CSV and its relatives."""

import csv
import io
from itertools import islice
from typing import Any

from tools.reading.grids import Grid, Table, header_position, known_names, table_from
from tools.reading.limits import MAX_BYTES, MAX_COLUMNS, MAX_ROWS, MAX_TITLE_ROWS, UnreadableError, check_shape

_SEPARATORS = ",\t;|"
_NO_SEPARATOR = "\x00"  # the text holds none
SAMPLE_CHARACTERS = 500_000
_SAMPLE_ROWS = 200

csv.field_size_limit(MAX_BYTES)


def read_delimited(text: str) -> Table:
    text = text.replace(_NO_SEPARATOR, "")
    separator = separator_of(text[:SAMPLE_CHARACTERS])
    check_shape(text.count(separator) // MAX_COLUMNS, MAX_COLUMNS)
    faults = []
    for quoting in quotings_for(separator, '\\"' in text):
        try:
            return table_from(_grid(text, separator, quoting))
        except csv.Error as fault:
            faults.append(fault)
    raise UnreadableError(f"{faults[0]}. Correct that line, or export the file again as XLSX or JSON.")


def quotings_for(separator: str, escaped: bool) -> list[dict[str, Any]]:
    quotings: list[dict[str, Any]] = [{}]
    if escaped:
        quotings.append({"escapechar": "\\"})
    if separator in ("\t", _NO_SEPARATOR):
        quotings.append({"quoting": csv.QUOTE_NONE})
    return quotings


def separator_of(sample: str) -> str:
    """The one that gives known names and even rows. With none, the file is a single column."""
    best = max(_SEPARATORS, key=lambda separator: _merit(sample, separator))
    names, evenness, width = _merit(sample, best)
    if names >= 2 or (names and evenness >= 0.8):
        return best
    lone_name = known_names([sample.lstrip().partition("\n")[0].strip('"\r')])
    return best if evenness >= 0.8 and (width > 3 or not lone_name) else _NO_SEPARATOR


def _merit(sample: str, separator: str) -> tuple[int, float, int]:
    rows = csv.reader(io.StringIO(sample, newline=""), delimiter=separator, skipinitialspace=True)
    grid = list(islice(filter(None, rows), _SAMPLE_ROWS))
    position = header_position(grid)
    body = grid[position or 0 :]
    if not body or len(body[0]) < 2:
        return 0, 0.0, 0
    evenness = sum(len(row) == len(body[0]) for row in body) / len(body)
    return 0 if position is None else known_names(body[0]), evenness, len(body[0])


def _grid(text: str, separator: str, quoting: dict[str, Any]) -> Grid:
    reader = csv.reader(
        io.StringIO(text, newline=""), delimiter=separator, strict=True, skipinitialspace=True, **quoting
    )
    grid: Grid = []
    starts = [1]
    try:
        for row in islice(filter(None, reader), 2 * MAX_ROWS):
            grid.append(row)
            starts.append(reader.line_num + 1)
    except csv.Error as fault:
        raise csv.Error(f"a quotation mark from line {starts[-1]} on is unclosed or misplaced") from fault
    position = header_position(grid)
    check_shape(len(grid) - (0 if position is None else position + 1))
    width = max(map(len, grid[:MAX_TITLE_ROWS]), default=0) if position is None else len(grid[position])
    for place in range(position or 0, len(grid)):
        if len(grid[place]) > width and any(map(str.strip, grid[place][width:])):
            raise csv.Error(f"line {starts[place]} has {len(grid[place])} cells where the header has {width}")
    return grid
