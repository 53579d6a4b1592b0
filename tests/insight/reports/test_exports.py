import datetime
import io
import json
import zipfile

import pytest
from python_calamine import CalamineWorkbook

from insight.reports import sheets
from insight.reports.exports import Export
from insight.reports.workbook import write_workbook
from tests.tools.report.specimen import COMPLAINT, HOSTILE, specimen


def workbook_of(report, evidence):
    file = io.BytesIO()
    write_workbook(file, report, list(evidence.values()), "en")
    book = CalamineWorkbook.from_filelike(io.BytesIO(file.getvalue()))
    return {
        name: book.get_sheet_by_name(name, load_merged_cells=False).to_python() for name in book.sheet_names
    }, zipfile.ZipFile(file)


def test_the_data_can_be_checked_against_the_evidence():
    export = Export("abc", *specimen(COMPLAINT + "\u2028Twice."), "en")

    data, lines = json.loads(export.data()), export.evidence_lines().decode().splitlines()
    records = {record["id"]: record for record in map(json.loads, lines)}
    assert len(records) == 40
    assert data["id"] == "abc"
    assert data["aspects"] == [
        {"name": "Speed", "positive": 30, "negative": 0},
        {"name": "Lid", "positive": 0, "negative": 10},
    ]
    assert [quote["text"] in records[quote["evidence_id"]]["text"] for quote in data["quotes"]] == [True, True]
    assert (data["findings"][0]["text"], len(data["findings"][0]["evidence_ids"])) == ("Fix the lid", 10)
    assert data["personas"][0]["name"] == "Tea drinkers in a hurry"
    assert data["limitations"] == ["The reviews are made up."]
    assert data["tree"]["facts"]["lid"]["hits"] == 10


def test_the_workbook_keeps_numbers_as_numbers():
    book, _ = workbook_of(*specimen())

    assert list(book) == ["Tovrane", "Figures", "Evidence", "Mentions"]
    assert [row[:3] for row in book["Tovrane"][2:4]] == [["Tovrane", 0.25, 0.75], ["Others", "", 30]]
    assert book["Figures"][1][2:8] == [0.25, 0.2, 0.3, 10, 40, "reviews"]
    assert book["Evidence"][1][:5] == ["r0000", "review", "amazon", 1, datetime.date(2026, 1, 1)]
    assert book["Evidence"][1][-3:] == ["", "Lid", "failure: breaks"]
    assert book["Mentions"][1] == ["r0000", "Lid", "negative", COMPLAINT]


@pytest.mark.parametrize("text", [HOSTILE, "{=SUM(1,2)}", "@A1", "https://example.org", "<r></t><f>1</f></r>"])
def test_text_never_becomes_a_formula_or_a_link(text):
    book, archive = workbook_of(*specimen(text, text))

    assert book["Mentions"][1][3].strip() == text
    markup = b"".join(archive.read(name) for name in archive.namelist() if "worksheets/" in name)
    assert b"<f" not in markup
    assert b"<hyperlink" not in markup


def test_a_sheet_gives_back_what_it_was_given():
    texts = [" a & <b> ]]> ", "two\r\nlines\t", "\x00\x1b", "_x0041_x0042_", "_x0041\x01", "水壶🙂"]
    row = [*texts, None, True, False, 0, -1.5e-20, datetime.date(2024, 2, 29), *range(20)]
    with sheets.Book(file := io.BytesIO()) as book:
        book.add_sheet("All", []).append([*row, sheets.Number(float("nan"), "0.0")])

    opened = CalamineWorkbook.from_filelike(io.BytesIO(file.getvalue()))
    [read] = opened.get_sheet_by_name("All", load_merged_cells=False).to_python()
    assert read[: len(row)] == ["" if value is None else value for value in row]
    markup = zipfile.ZipFile(file).read("xl/worksheets/sheet1.xml")
    assert b'<dimension ref="A1:AG1"/>' in markup
    assert b"#NUM!" in markup


def test_it_keeps_within_excels_limits(monkeypatch):
    monkeypatch.setattr(sheets, "MOST_ROWS", 31)
    book, _ = workbook_of(*specimen("🙂" * 20_000, name="figures"))

    assert list(book)[:4] == ["Figures", "Figures 2", "Evidence", "Evidence 2"]
    assert (len(book["Evidence"]), len(book["Evidence 2"])) == (31, 11)
    assert book["Mentions"][1][3] == "🙂" * 16_383 + "…"
