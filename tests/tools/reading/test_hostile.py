"""Whatever bytes come, a reader gives records or one clear refusal. FUZZ sets how many examples to try."""

import csv
import gzip
import io
import json
import os
import zipfile

import pytest
import xlsxwriter
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tools.errors import InsightError
from tools.reading import ReadOptions, limits, read_file, read_products, read_table, screening, tables

fuzzing = settings(
    max_examples=int(os.environ.get("FUZZ", 30)),
    derandomize="FUZZ" not in os.environ,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
NAMES = st.sampled_from(
    "text title rating date asin url author verified likes views price id parent_id country platform replies "  # noqa: SIM905
    "reviews columns data transcript brand image star_mix helpful created_utc variant 评论 评分".split()
)
ODD = [
    "",
    "5",
    "-1",
    "1e999",
    "nan",
    "²",
    "٥",
    "9" * 5000,
    "4,5",
    "0000-00-00",
    "9999-12-31T23:59:59-23:59",
    "31/02/24",
]
ODD += ["99999999999 years ago", "http://[", "https://amazon.com/dp/B000000000", "1.2万", "$1-$2", "It boils fast."]
CELLS = st.one_of(st.sampled_from(ODD), st.text(max_size=12), st.text("0123456789-/.,: TZ%k", max_size=20))
GRIDS = st.lists(NAMES, min_size=1, max_size=6).flatmap(
    lambda names: st.lists(st.tuples(st.just("It boils fast."), *[CELLS] * len(names)), max_size=4).map(
        lambda rows: [["text", *names], *rows]
    )
)
TREES = st.recursive(
    st.one_of(CELLS, st.none(), st.booleans(), st.floats(), st.just("\ud800")),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(NAMES | st.text(max_size=3), inner, max_size=5),
    max_leaves=20,
)
DAMAGE = st.lists(st.tuples(st.integers(0, 10**6), st.integers(0, 4), st.binary(max_size=3)), max_size=3)


def as_csv(grid):
    csv.writer(text := io.StringIO(), escapechar="\\").writerows(grid)
    return text.getvalue().encode()


def as_xlsx(grid):
    with xlsxwriter.Workbook(file := io.BytesIO(), {"in_memory": True, "strings_to_urls": False}) as book:
        sheet = book.add_worksheet()
        for number, row in enumerate(grid):
            sheet.write_row(number, 0, row)
    return file.getvalue()


def damaged(data, damage):
    for place, cut, new in damage:
        place %= len(data) + 1
        data = data[:place] + new + data[place + cut :]
    return data


def repacked(book, change):
    with zipfile.ZipFile(io.BytesIO(book)) as old, zipfile.ZipFile(file := io.BytesIO(), "w", 8) as new:
        for name in old.namelist():
            new.writestr(name, change(old.read(name)) if "sheet1" in name or "Strings" in name else old.read(name))
    return file.getvalue()


def survives(path, data):
    path.write_bytes(data)
    for read in (lambda path: read_file(path, ReadOptions(salt="s", date_order="day-first")).records, read_products):
        try:
            records = read(path)
        except InsightError:
            continue
        for record in records:
            assert type(record).model_validate_json(written := record.model_dump_json()) == record
            assert "\\u0000" not in written.replace("\\\\", "")


@pytest.fixture
def path(tmp_path):
    return tmp_path / "file"


@pytest.fixture
def large(monkeypatch):
    """Every file is screened, in tiny pieces."""
    monkeypatch.setattr(tables, "SMALL_BYTES", 1)
    monkeypatch.setattr(screening, "CHUNK", 7)


@fuzzing
@given(GRIDS, st.sampled_from([as_csv, lambda grid: gzip.compress(as_csv(grid), mtime=0), as_xlsx]), DAMAGE)
def test_damaged_tables(path, grid, write, damage):
    survives(path, damaged(write(grid), damage))


@fuzzing
@given(GRIDS, DAMAGE)
def test_workbooks_damaged_inside(path, grid, damage):
    survives(path, repacked(as_xlsx(grid), lambda part: damaged(part, damage)))


@fuzzing
@given(st.lists(TREES, max_size=3), DAMAGE)
def test_any_json(path, tree, damage):
    survives(path, damaged(json.dumps(tree).encode(), damage))


@fuzzing
@given(GRIDS.map(as_csv) | st.lists(TREES).map(lambda tree: json.dumps(tree).encode()), DAMAGE)
def test_screening_refuses_nothing_that_can_be_read(path, data, damage):
    def outcome():
        try:
            return read_table(path, "utf-8")
        except InsightError:
            return None

    path.write_bytes(damaged(data, damage))
    whole = outcome()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(tables, "SMALL_BYTES", 1)
        patch.setattr(screening, "CHUNK", 7)
        assert outcome() == whole


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('{"a": [[1, 2], [3]], "reviews": [' + '{"text": "a,]"},' * 40 + "{}]}", "more than 40 rows"),
        ('{"text": "a"}\n' * 41, "more than 40 rows"),
        ('[{"text": "\\\\"}, ' + "[" * 60, "nesting"),
        ("text,rating\n" + '"a\nb",1\n' * 71, "more than 40 rows"),
        ('text,rating\na,1\nb,2\nc,3\nd,4\n"e,5\n', "from line 6 on"),
    ],
)
def test_a_large_file_is_refused_before_it_is_loaded(path, large, monkeypatch, text, words):
    for module in (limits, screening):
        monkeypatch.setattr(module, "MAX_ROWS", 40)
    monkeypatch.setattr(tables, "_decoded", None)
    path.write_text(text)
    with pytest.raises(InsightError, match=words):
        read_table(path)


def test_lists_that_are_each_short_enough_pass_the_screen(path, large, monkeypatch):
    monkeypatch.setattr(limits, "MAX_ROWS", 40)
    path.write_text(json.dumps([{"text": 'a \\" [' * 60, "tags": [1] * 39}] * 40))
    assert len(read_table(path).rows) == 40


@pytest.mark.parametrize("pack", [gzip.compress, lambda data: repacked(as_xlsx([["text"]]), lambda part: data)])
def test_a_highly_compressed_file_is_refused(path, pack):
    path.write_bytes(pack(b"a" * 5_000_000))
    with pytest.raises(InsightError, match="unpacks to over 100 times"):
        read_table(path)
