"""One file, read into records, with an account of how it was read."""

import hashlib
import re
from pathlib import Path

from pydantic import BaseModel

from tools.errors import InsightError
from tools.language import gettext_noop
from tools.reading.columns import MEANINGS
from tools.reading.content import Column
from tools.reading.date_order import date_order
from tools.reading.dates import DateOrder
from tools.reading.export_day import with_relative_dates
from tools.reading.layout import Layout, layout_of
from tools.reading.links import public_url
from tools.reading.names import is_personal, squashed
from tools.reading.rows import Values, fill_posts, fill_reviews, parsed_values, rows_of, threaded, unreadable_values
from tools.reading.tables import read_table
from tools.reading.text import clean_text
from tools.records import Kind, Record
from tools.report.sentences import say
from tools.tallies import Removal, Source


class ReadOptions(BaseModel):
    kind: Kind | None = None  # None: tell from the file
    columns: dict[str, str] = {}  # meaning -> header; "" leaves the meaning out
    remembered: dict[str, dict[str, str]] = {}  # `Reading.signature` -> earlier `columns`
    user: str = "owner"  # whose corrections a caller puts in `remembered`; commands act as this one
    date_order: DateOrder | None = None  # for columns in which no row settles it
    encoding: str | None = None
    salt: str = ""  # without one, authors are not kept at all


class Header(BaseModel):
    name: str
    samples: list[str]  # none for columns that name people


class Reading(BaseModel):
    name: str
    kind: Kind
    platform: str | None
    records: list[Record]
    rows: int  # the records and the rows without text
    without_text: int
    unreadable: dict[str, int]  # meaning -> how many values were left unknown
    rated: list[tuple[float, str]]  # each rating and its product, also of rows without text: a cap counts those too
    headers: list[Header]
    columns: dict[str, str]  # meaning -> header
    signature: str  # the same for files with the same headers, in any order or case

    @property
    def source(self) -> Source:
        import numpy as np

        from tools.statistics import looks_stratified

        ratings = np.array([rating for rating, _ in self.rated], dtype=float)
        products = np.unique([product for _, product in self.rated], return_inverse=True)[1]
        return Source(name=self.name, kind=self.kind, rows=self.rows, by_star=looks_stratified(ratings, products))

    @property
    def removals(self) -> list[Removal]:
        return [Removal(reason=say("No text"), kind=self.kind, count=self.without_text)] if self.without_text else []


def read_file(path: Path | str, options: ReadOptions | None = None) -> Reading:
    options, name = options or ReadOptions(), Path(path).name
    table = read_table(path, options.encoding)
    if not table.rows:
        raise InsightError(gettext_noop("{name} has a header but no rows. Export it again.").format(name=name))
    columns = [Column(header, table.column(header)) for header in table.headers]
    signature = hashlib.sha256("\n".join(sorted(map(squashed, table.headers))).encode()).hexdigest()[:16]
    layout = layout_of(
        name, table.caption, columns, options.remembered.get(signature, {}) | options.columns, options.kind
    )
    chosen = layout.chosen
    values = parsed_values(chosen, date_order(name, chosen.get("date"), layout.dates, options.date_order), options.salt)
    if "date" in chosen:
        values["date"] = with_relative_dates(values["date"], chosen["date"], columns, name)
    unreadable = unreadable_values(chosen, values) | layout.unusable
    records, rows = _records(values, layout), len(table.rows) + table.blank_rows
    return Reading(
        name=name,
        kind=layout.kind,
        platform=layout.platform,
        records=records,
        rows=rows,
        without_text=rows - len(records),
        unreadable=unreadable,
        rated=_rated(values),
        headers=[Header(name=column.header, samples=_samples(column, chosen)) for column in columns],
        columns={meaning: chosen[meaning].header for meaning in MEANINGS if meaning in chosen},
        signature=signature,
    )


def _records(values: Values, layout: Layout) -> list[Record]:
    (fill_reviews if layout.kind == "review" else fill_posts)(values, layout)
    rows = rows_of(values) if layout.kind == "review" else threaded(list(rows_of(values)))
    records = []
    for number, row in enumerate(rows, start=1):
        if row["text"]:
            row.update(
                kind=layout.kind, id=row.get("id") or str(number), platform=row.get("platform") or layout.platform
            )
            records.append(Record.model_validate(row))
    return records


def _rated(values: Values) -> list[tuple[float, str]]:
    products = values.get("product_id") or values.get("product_title") or [None] * len(values["text"])
    pairs = zip(values.get("rating", ()), products, strict=False)
    return [(rating, product or "") for rating, product in pairs if rating]


def _samples(column: Column, chosen: dict[str, Column]) -> list[str]:
    meanings = {meaning for meaning, used in chosen.items() if used.header == column.header}
    if "author" in meanings or (not meanings and is_personal(column.header)):
        return []
    values = [value for value in dict.fromkeys(column.values[:50]) if not re.match(r"[\[{]+[\"'{]", value)][:3]
    shown = (public_url(value) if value.startswith("http") else clean_text(value[:500]) for value in values)
    return [value[:80] for value in shown if value]
