"""Worksheets within Excel's limits, in which text is always text."""

import datetime
import math
import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import count
from typing import IO, Any, NamedTuple, Self, TypeAlias

import xlsxwriter
from xlsxwriter.utility import xl_col_to_name

MOST_ROWS = 1_048_576
LONGEST_TEXT = 32_767  # UTF-16 units
LONGEST_NAME = 27  # of 31, which leaves room for a number
DAY_ZERO = datetime.date(1899, 12, 30)
UNWRITABLE = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9a-fA-F]{4})")  # Excel reads _x0041_ as A
STYLES: dict[str, dict[str, Any]] = {
    "title": {"bold": True, "font_size": 12, "font_color": "#16395c"},
    "heading": {"bold": True, "font_color": "#ffffff", "bg_color": "#16395c", "text_wrap": True, "valign": "top"},
    "wrapped": {"text_wrap": True, "valign": "top"},
    "note": {"italic": True, "font_color": "#5b6672"},
}


class Number(NamedTuple):
    value: float
    format: str


Value: TypeAlias = str | bool | float | datetime.date | Number | None


class Book:
    def __init__(self, file: IO[bytes]) -> None:
        self.workbook = xlsxwriter.Workbook(file, {"constant_memory": True})
        self.styles = {name: self._add_style(style) for name, style in STYLES.items()}
        self._number_formats: dict[str, str] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.workbook.close()

    def number_format(self, pattern: str) -> str:
        if pattern not in self._number_formats:
            self._number_formats[pattern] = self._add_style({"num_format": pattern, "valign": "top"})
        return self._number_formats[pattern]

    def add_sheet(self, title: str, widths: Iterable[int]) -> "Sheet":
        name = " ".join(re.sub(r"[\[\]:*?/\\']", " ", title).split())[:LONGEST_NAME] or "Sheet"
        taken = {sheet.name.lower() for sheet in self.workbook.worksheets()}
        names = (name if number == 1 else f"{name} {number}" for number in count(1))
        worksheet = self.workbook.add_worksheet(next(name for name in names if name.lower() not in taken))
        for column, width in enumerate(widths):
            worksheet.set_column(column, column, width)
        return Sheet(self, worksheet)

    def write_list(self, title: str, columns: Mapping[str, int], rows: Iterable[Sequence[Value]]) -> None:
        """Rows beyond a sheet's last go on to another."""
        sheet = self._add_list(title, columns)
        for row in rows:
            if sheet.rows == MOST_ROWS:
                sheet = self._add_list(title, columns)
            sheet.append(row)

    def _add_style(self, style: dict[str, Any]) -> str:
        """As a cell's attribute."""
        return f' s="{self.workbook.add_format(style)._get_xf_index()}"'

    def _add_list(self, title: str, columns: Mapping[str, int]) -> "Sheet":
        sheet = self.add_sheet(title, columns.values())
        sheet.append(list(columns), "heading")
        sheet.worksheet.freeze_panes(1, 1)
        sheet.worksheet.autofilter(0, 0, MOST_ROWS - 1, len(columns) - 1)
        return sheet


class Sheet:
    """Writes its own XML into XlsxWriter's file of rows: a call to the library for each cell is much slower."""

    def __init__(self, book: Book, worksheet: Any) -> None:
        self.book = book
        self.worksheet = worksheet
        self.rows = 0
        self._letters: list[str] = []

    def append(self, values: Sequence[Value], style: str = "") -> None:
        self.rows += 1
        self._reach(len(values))
        row, text_style = str(self.rows), self.book.styles.get(style, "")
        cells = [
            f'<c r="{letter}{row}"{self._content(value, text_style)}</c>'
            for letter, value in zip(self._letters, values, strict=False)
            if value is not None and value != ""
        ]
        self.worksheet.fh.write(f'<row r="{row}">{"".join(cells)}</row>')

    def _reach(self, columns: int) -> None:
        sheet = self.worksheet
        if columns > len(self._letters):
            self._letters = [xl_col_to_name(column) for column in range(columns)]
            sheet.dim_rowmin, sheet.dim_colmin, sheet.dim_colmax = 0, 0, columns - 1
        sheet.dim_rowmax = self.rows - 1

    def _content(self, value: str | float | datetime.date | Number, text_style: str) -> str:
        match value:
            case str():
                return f'{text_style} t="inlineStr"><is><t xml:space="preserve">{_escaped(_cut(value))}</t></is>'
            case bool():
                return f' t="b"><v>{value:d}</v>'
            case Number():
                return self.book.number_format(value.format) + _number(value.value)
            case datetime.date():
                return self.book.number_format("yyyy-mm-dd") + _number((value - DAY_ZERO).days)
            case _:
                return _number(value)


def _number(value: float) -> str:
    return f"><v>{value:.16G}</v>" if math.isfinite(value) else ' t="e"><v>#NUM!</v>'


def _cut(text: str) -> str:
    if 2 * len(text) > LONGEST_TEXT and len(units := text.encode("utf-16-le")) > 2 * LONGEST_TEXT:
        return units[: 2 * (LONGEST_TEXT - 1)].decode("utf-16-le", "ignore") + "…"
    return text


def _escaped(text: str) -> str:
    if "_x" in text or not text.isprintable():  # far quicker than the search
        text = UNWRITABLE.sub(lambda found: f"_x{ord(found[0]):04X}_", text)
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
