"""The report's tables and the coded evidence as an Excel workbook."""

from collections.abc import Iterator, Sequence
from typing import IO

from django.utils.translation import gettext as _

from insight.language import speaking
from insight.reports.sheets import Book, Number, Value
from tools.charts import plotted_value
from tools.language import Language
from tools.records import Evidence
from tools.report.facts import Unit
from tools.report.sentences import Figure, Slot
from tools.report.slots import captions
from tools.report.tables import chart_table
from tools.report.tree import Chart, Report, Section, Table, walk
from tools.report.wording import Wording

NUMBER_FORMATS: dict[Unit, str] = {
    "count": "#,##0",
    "share": "0.0%",
    "points": "+0.0%;-0.0%;0.0%",
    "stars": '0.00"★"',
    "rating": "0.00",
    "weight": "0.00",
    "months": '0.0" {months}"',
    "ratio": '0.0"×"',
    "price": '#,##0.00" {currency}"',
}
# The evidence sheets keep the names of evidence.jsonl, each with its column's width.
RECORD_COLUMNS = {
    "id": 16, "kind": 8, "platform": 10, "rating": 8, "date": 12, "title": 32, "text": 80, "product_id": 14,
    "parent_id": 14, "product_title": 32, "variant": 18, "country": 9, "verified": 9, "vine": 8, "thread_id": 14,
    "url": 24, "likes": 8, "views": 10,
}  # fmt: skip
CODE_COLUMNS = {"positive": 32, "negative": 32, "facets": 60}
TRANSLATION_COLUMNS = {"evidence_id": 16, "quote": 80, "translation": 80}
MENTION_COLUMNS = {"evidence_id": 16, "aspect": 24, "polarity": 10, "passage": 100}


def write_workbook(file: IO[bytes], report: Report, records: Sequence[Evidence], language: Language) -> None:
    wording = Wording(report.facts, language, report.currency)
    with speaking(language), Book(file) as book:
        for chapter in report.chapters:
            _write_chapter(book, chapter, wording)
        book.write_list(_("Figures"), _figure_columns(), _figure_rows(report, wording))
        if translations := report.translations():
            by_id = {record.id: record for record in records}
            rows = ([q.evidence_id, q.within(by_id[q.evidence_id]), words] for q, words in translations)
            book.write_list(_("Machine translation"), TRANSLATION_COLUMNS, rows)
        book.write_list(_("Evidence"), RECORD_COLUMNS | CODE_COLUMNS, map(_record_row, records))
        mentions = ([r.id, m.aspect, m.polarity, m.within(r)] for r in records for m in r.mentions)
        book.write_list(_("Mentions"), MENTION_COLUMNS, mentions)


def _write_chapter(book: Book, chapter: Section, wording: Wording) -> None:
    tables = [chart_table(b) if isinstance(b, Chart) else b for b in walk(chapter) if isinstance(b, Table | Chart)]
    if not tables:
        return
    sheet = book.add_sheet(wording.text(chapter.title), widths=[44] + [22] * max(len(t.columns) for t in tables))
    for table in tables:
        sheet.append([wording.text(table.title)], "title")
        sheet.append([wording.text(column) or " " for column in table.columns], "heading")
        for row in table.rows:
            sheet.append([_value(cell.text, wording) for cell in row], "wrapped")
        if table.note:
            sheet.append([wording.text(table.note)], "note")
        sheet.append([])


def _value(slot: Slot | None, wording: Wording) -> Value:
    if not isinstance(slot, Figure):
        return None if slot is None else wording.text(slot)
    fact = wording.facts[slot.fact]
    return _number(plotted_value(slot, fact), "count" if slot.show in ("hits", "base") else fact.unit, wording)


def _number(value: float, unit: Unit, wording: Wording) -> Number:
    return Number(value, NUMBER_FORMATS[unit].format(currency=wording.figures.currency, months=_("months")))


def _figure_columns() -> dict[str, int]:
    numbers = ("value", "interval_low", "interval_high", "hits", "base", "counted", "weighted", "p_value", "corrected")
    return {"fact": 13, "context": 80} | dict.fromkeys(numbers, 14)


def _figure_rows(report: Report, wording: Wording) -> Iterator[list[Value]]:
    for fact_id, caption in captions(report).items():
        fact = report.facts[fact_id]
        ends: list[Value] = [_number(end, fact.unit, wording) for end in fact.interval or ()] or [None, None]
        context, value = " · ".join(map(wording.text, caption)), _number(fact.value, fact.unit, wording)
        basis: list[Value] = [fact.hits, fact.base, fact.counted, fact.weighted, fact.p_value, fact.corrected]
        yield [fact.id, context, value, *ends, *basis]


def _record_row(record: Evidence) -> list[Value]:
    sides = ({m.aspect for m in record.mentions if m.polarity == side} for side in ("positive", "negative"))
    facets = {f"{facet.kind}: {facet.value}" for facet in record.facets}
    codes = ("; ".join(sorted(names)) for names in (*sides, facets))
    return [*(getattr(record, name) for name in RECORD_COLUMNS), *codes]
