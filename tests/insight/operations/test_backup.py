import json
import shutil
import sqlite3
import stat
from contextlib import closing
from datetime import UTC, datetime
from zipfile import ZipFile

import numpy as np
import psycopg
import pytest
from django.core.management import call_command
from django.db import connection

from insight.accounts.models import User
from insight.memory.models import Entry
from insight.operations import backup, schema
from insight.operations.backup import backup_write
from insight.operations.restore import backup_restore
from insight.quality.models import BadCase
from insight.workflow.models import Step, Task
from tests.insight.program import Program
from tests.insight.reports.stored import stored_study
from tests.insight.servers import postgres
from tests.tools.report.specimen import specimen
from tools.errors import InsightError

MOMENT = datetime(2026, 3, 4, 5, 6, 7, 891_011, UTC)
VECTOR = np.random.default_rng(0).normal(size=384).astype(np.float16)
FILES = {"files/archive/a/report.html": "<p>水壶</p>", "columns/b.json": "{}"}


@pytest.fixture
def home(pm, settings, tmp_path):
    settings.HOME = tmp_path / "home"
    for name, text in (FILES | {"files/index/a/1/words": "rebuilt"}).items():
        (settings.HOME / name).parent.mkdir(parents=True)
        (settings.HOME / name).write_text(text)
    return settings.HOME


@pytest.fixture
def made(home, tmp_path):
    backup_write(tmp_path / "made.zip")
    return tmp_path / "made.zip"


def emptied(home):
    call_command("flush", interactive=False)
    shutil.rmtree(home)
    home.mkdir()


def contents():
    """As SQLite holds them. PostgreSQL reorders the keys of JSON."""

    def plain(value):
        return json.loads(value) if isinstance(value, str) and value.startswith("{") else value

    with closing(sqlite3.connect(connection.settings_dict["NAME"])) as database:
        tables = {name: database.execute(f"SELECT * FROM {name}") for name in schema.tables(schema.applied())}
        return {
            name: sorted(([*map(plain, row)] for row in rows), key=lambda row: row[0]) for name, rows in tables.items()
        }


def files(home):
    return {name.as_posix(): (home / name).read_text() for name in backup.files_in(home)}


def rewritten(source, change):
    with ZipFile(source) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    manifest = json.loads(members["manifest.json"])
    change(members, manifest)
    with ZipFile(source, "w") as archive:
        for name, data in (members | {"manifest.json": json.dumps(manifest)}).items():
            archive.writestr(name, data)


def test_an_installation_moves_to_postgresql_and_back_unchanged(home, pm, settings, tmp_path):
    task = stored_study(pm, *specimen())
    task.readers.add(User.objects.create(pk=70, username="美", last_login=MOMENT))
    Entry.objects.create(task=task, kind="finding", text="a\n\u2028'%s\\", details={"z": None, "a": 0.1}, vector=VECTOR)
    BadCase.objects.create(task=task, code="feedback", meaning=b"\0\xff")
    before, moved = contents(), tmp_path / "moved"
    backup_write(tmp_path / "embedded.zip")
    with postgres() as url, psycopg.connect(url, autocommit=True) as database:
        deployed = Program(moved, DATABASE_URL=url)
        assert "2 files" in deployed.succeeds("restore", tmp_path / "embedded.zip").stdout
        assert database.execute("SELECT max(last_login) FROM accounts_user").fetchone() == (MOMENT,)
        assert database.execute("SELECT nextval('accounts_user_id_seq')").fetchone() == (71,)
        distance = database.execute("SELECT vector <-> %s::halfvec FROM memory_entry", [str(VECTOR.tolist())])
        assert distance.fetchone() == (0,)
        deployed.succeeds("backup", tmp_path / "deployed.zip")
    emptied(home)
    backup_restore(tmp_path / "deployed.zip")
    assert contents() == before
    assert files(home) == FILES
    assert (home / "secret").read_text() == (moved / "secret").read_text() == settings.SECRET_KEY
    private = [tmp_path / "deployed.zip", moved / "secret", moved / "columns/b.json"]
    assert {stat.S_IMODE(path.stat().st_mode) for path in private} == {0o600}
    assert not (moved / "files/index").exists()


def test_a_backup_is_of_one_moment_and_holds_up_no_writer(home, pm, monkeypatch, tmp_path):
    Step.objects.create(task=Task.objects.create(owner=pm), position=0)
    dump = backup.rows_dump

    def dump_while_deleting(table, file):
        with closing(sqlite3.connect(connection.settings_dict["NAME"], timeout=0)) as other:
            other.executescript("DELETE FROM workflow_step; DELETE FROM workflow_task")
        shutil.rmtree(home / "files", ignore_errors=True)
        return dump(table, file)

    monkeypatch.setattr(backup, "rows_dump", dump_while_deleting)
    manifest = backup_write(tmp_path / "made.zip")
    assert (manifest.rows["workflow_task"], manifest.rows["workflow_step"], manifest.files) == (1, 1, 2)
    assert not Task.objects.exists()


def test_nothing_is_overwritten(made, home, settings):
    with pytest.raises(InsightError, match="exists already"):
        backup_write(made)
    with pytest.raises(InsightError, match="holds files already"):
        backup_restore(made)
    shutil.rmtree(home)
    with pytest.raises(InsightError, match="holds data already, in accounts_user"):
        backup_restore(made)
    settings.SECRET_KEY = "another" * 8
    settings.ENVIRONMENT = settings.ENVIRONMENT.model_copy(update={"secret_key": settings.SECRET_KEY})
    with pytest.raises(InsightError, match="INSIGHT_SECRET_KEY is not the backup's"):
        backup_restore(made)


def test_a_damaged_or_newer_backup_is_refused_before_anything_is_written(made, home):
    whole = made.read_bytes()
    emptied(home)
    inside = whole.index(b"home/columns/b.json") + len("home/columns/b.json")
    for damaged in (b"", b"text", whole[:-30], whole[:inside] + bytes([whole[inside] ^ 8]) + whole[inside + 1 :]):
        made.write_bytes(damaged)
        with pytest.raises(InsightError, match="damaged"):
            backup_restore(made)
    for change, cause in (
        (lambda members, manifest: members.pop("home/columns/b.json"), "damaged"),
        (lambda members, manifest: members.pop("rows/accounts_user.jsonl"), "damaged"),
        (lambda members, manifest: manifest.update(format=2), "newer version"),
        (lambda members, manifest: manifest["migrations"].append(["workflow", "9999_later"]), "newer version"),
    ):
        made.write_bytes(whole)
        rewritten(made, change)
        with pytest.raises(InsightError, match=cause):
            backup_restore(made)
    assert not list(home.iterdir())


def test_a_row_that_is_refused_restores_nothing(made, home):
    emptied(home)
    name = "rows/workflow_task_readers.jsonl"
    rewritten(made, lambda members, manifest: members.update({name: members[name] + b"[1, 404, 404]\n"}))
    with pytest.raises(InsightError, match="Nothing was restored"):
        backup_restore(made)
    assert (User.objects.count(), files(home)) == (0, {})


def test_an_older_backup_is_restored_in_its_own_shape_and_then_migrated(home, monkeypatch, tmp_path):
    older = {(app, name) for app, name in schema.applied() if app in ("contenttypes", "auth")} - {
        ("auth", "0012_alter_user_first_name_max_length")
    }
    with connection.cursor() as cursor:
        cursor.execute("INSERT INTO auth_group (name) VALUES ('early')")
    monkeypatch.setattr(schema, "applied", lambda: older)
    assert "workflow_task" not in backup_write(tmp_path / "older.zip").rows
    Program(tmp_path / "new").succeeds("restore", tmp_path / "older.zip")
    with closing(sqlite3.connect(tmp_path / "new/insight.sqlite3")) as database:
        assert database.execute("SELECT name, (SELECT count(*) FROM workflow_task) FROM auth_group").fetchall() == [
            ("early", 0)
        ]
