"""Whether a large file is past a limit, found in a stream. Loading it to find out could take gigabytes."""

import csv
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import IO, Any

import numpy as np

from tools.language import gettext_noop
from tools.reading.delimited import SAMPLE_CHARACTERS, quotings_for, separator_of
from tools.reading.limits import (
    MAX_COLUMNS,
    MAX_DEPTH,
    MAX_ROWS,
    MAX_TITLE_ROWS,
    TooDeepError,
    UnreadableError,
    check_containers,
    check_shape,
)

CHUNK = 1 << 17
LONGEST_ROW = 5_000_000  # characters
LINES_A_ROW = 20
_NO_MARKS = bytes(set(range(256)) - set(b'"[]{},'))
_STEPS = np.array([(code in b"[{") - (code in b"]}") for code in range(256)], np.int32)


def screen_nested(file: IO[str]) -> None:
    commas = np.zeros(MAX_DEPTH + 2, np.int64)  # so far, in the list or object that is open at each depth
    depth = opened = values = cells = 0
    for marks in _marks(file):
        steps = _STEPS[marks]
        depths = steps.cumsum() + depth
        if depths.max() > MAX_DEPTH + 1:
            raise TooDeepError
        if depths.min() < 0:
            return  # the parser will name the line
        parting = marks == ord(",")
        commas += _by_depth(depths[parting & (depths == np.minimum.accumulate(np.minimum(depths, depth)))])
        opened, values, cells = opened + (steps > 0).sum(), values + (depths == 0).sum(), cells + parting.sum()
        check_shape(max(commas.max() + 1, values))
        check_shape(cells // MAX_COLUMNS, MAX_COLUMNS)
        check_containers(opened)
        lasting = _by_depth(depths[parting & (depths == np.minimum.accumulate(depths[::-1])[::-1])])
        ended = min(depth, depths.min()) + 1
        commas[ended:], depth = lasting[ended:], depths[-1]


def screen_delimited(file: IO[str]) -> None:
    sample = file.read(SAMPLE_CHARACTERS).replace("\0", "")
    separator, lines, cells, escaped = separator_of(sample), 0, 0, False
    file.seek(0)
    for chunk in iter(partial(file.read, CHUNK), ""):
        lines, cells = lines + max(chunk.count("\n"), chunk.count("\r")), cells + chunk.count(separator)
        escaped = escaped or '\\"' in chunk
        check_shape(lines // LINES_A_ROW)
        check_shape(cells // MAX_COLUMNS, MAX_COLUMNS)
    for quoting in quotings_for(separator, escaped):
        file.seek(0)
        with suppress(csv.Error):
            return _count_rows(rows := _Rows(file), separator, quoting)
    raise UnreadableError(
        gettext_noop("a quotation mark from line {line} on is unclosed or misplaced. Correct that line.").format(
            line=rows.start
        )
    )


def _marks(file: IO[str]) -> Iterator[np.ndarray]:
    """The brackets and commas that are outside strings."""
    quoted, escape = False, b""
    for chunk in iter(partial(file.read, CHUNK), ""):
        data = (escape + chunk.encode("ascii", "ignore")).replace(b"\\\\", b"").replace(b'\\"', b"")
        escape = b"\\" if data.endswith(b"\\") else b""
        marks = np.frombuffer(data.translate(None, _NO_MARKS), np.uint8)
        inside = np.logical_xor.accumulate(quotes := marks == ord('"')) ^ quoted
        quoted = inside[-1] if len(inside) else quoted
        if len(outside := marks[~(inside | quotes)]):
            yield outside


def _by_depth(depths: np.ndarray) -> np.ndarray:
    return np.bincount(depths, minlength=MAX_DEPTH + 2)


class _Rows:
    """Lines for the parser, which would by itself gather a row of any length."""

    def __init__(self, file: IO[str]) -> None:
        self.file, self.length, self.start = file, 0, 1

    def __iter__(self) -> Iterator[str]:
        for line in iter(partial(self.file.readline, LONGEST_ROW), ""):
            if len(line) == LONGEST_ROW:
                raise UnreadableError(f"line {self.start} has over {LONGEST_ROW:,} characters. Export the file again.")
            self.length += len(line)
            if self.length > LONGEST_ROW:
                raise csv.Error
            yield line.replace("\0", "")


def _count_rows(rows: _Rows, separator: str, quoting: dict[str, Any]) -> None:
    reader = csv.reader(rows, delimiter=separator, strict=True, skipinitialspace=True, **quoting)
    count = width = 0
    for row in filter(None, reader):
        count, rows.length, rows.start = count + 1, 0, reader.line_num + 1
        if count > MAX_ROWS or len(row) > width:
            check_shape(count - MAX_TITLE_ROWS, width := max(width, len(row)))
