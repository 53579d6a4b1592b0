"""A database that restarts, a broker that is away and a full disk. `make benchmark-faults` has the real ones."""

import errno
import sqlite3
import subprocess
import sys
from datetime import timedelta

import pytest
from django.db import OperationalError
from django.db.backends.utils import CursorWrapper
from django.utils import timezone
from filelock import FileLock

from agents.llm import Ask
from insight.operations import stores
from insight.tracing import watch
from insight.tracing.spans import cost_of
from insight.workflow import engine, outages
from insight.workflow.execution import run_step
from insight.workflow.ledger import TaskLedger
from insight.workflow.models import Status, Task
from insight.workflow.progress import errors
from tests.insight.waiting import at_rest, until
from tests.insight.workflow.test_engine import expire, raising, run
from tests.insight.workflow.toy import calls, script
from tests.stand_ins.models import ClaudeStandIn, gateway


@pytest.fixture
def away(monkeypatch):
    """`away("A", "B")` makes the next two statements that begin with A and hold B fail as a lost connection does."""
    failures, execute = [], CursorWrapper.execute

    def failing(cursor, sql, params=None):
        if failure := next((each for each in failures if sql.startswith(each[0]) and each[1] in sql), None):
            failures.remove(failure)
            raise OperationalError("the connection is lost")
        return execute(cursor, sql, params)

    monkeypatch.setattr(CursorWrapper, "execute", failing)
    monkeypatch.setattr(outages, "PAUSE_SECONDS", 0)
    yield lambda *statement, times=2: failures.extend([statement] * times)
    assert not failures


def full_database():
    with pytest.raises(sqlite3.OperationalError) as caught:
        sqlite3.connect(":memory:").executescript("PRAGMA max_page_count = 1; CREATE TABLE one (a)")
    error = OperationalError(str(caught.value))
    error.__cause__ = caught.value
    return error


def test_a_step_that_meets_a_restart_runs_again(task):
    script["read"] = raising(OperationalError("the connection is lost"), times=1)
    assert (run(task).state, calls["read"]) == ("review", 2)


def test_a_finished_step_waits_to_store_its_result(task, away):
    away("INSERT", '"artifacts"')
    assert (run(task).state, calls["read"]) == ("review", 1)


def test_the_lease_is_renewed_after_a_restart(task, away, settings):
    settings.LEASE_SECONDS = 0.2

    def read(run):
        away("UPDATE", '"expires"')
        first = timezone.now() + timedelta(seconds=0.3)
        until(lambda: run.row().get().expires > first, seconds=20)

    script["read"] = read
    assert run(task).state == "review"


@pytest.mark.parametrize("statement", [("INSERT", "paidreply"), ("UPDATE", "tracing_span")])
def test_a_paid_reply_and_its_cost_outlast_a_restart(task, away, statement):
    away(*statement)
    with ClaudeStandIn() as claude:
        claude.otherwise = "Hello"
        asked = gateway(claude, ledger=TaskLedger(task.pk))
        assert [asked.ask(Ask("ping", str)) for _ in range(2)] == ["Hello"] * 2
    assert len(claude.requests) == 1
    assert cost_of(task.pk) == task.spans.get(ended__isnull=False).cost > 0


def test_a_restart_is_not_taken_for_a_failure_of_the_model(task, away):
    away("INSERT", "tracing_exchange", times=1)
    with ClaudeStandIn() as claude:
        claude.otherwise = "Hello"
        asked = gateway(claude, ledger=TaskLedger(task.pk))
        with pytest.raises(OperationalError):
            asked.ask_all([Ask("ping", str)])
        assert asked.ask_all([Ask("ping", str)]) == ["Hello"]
    assert len(claude.requests) == 1


@pytest.mark.parametrize("error", [OSError(errno.ENOSPC, "No space left on device"), full_database()])
def test_a_full_disk_is_named_and_not_retried(task, error):
    script["read"] = raising(error)
    assert (run(task).state, calls["read"]) == ("escalated", 1)
    assert errors(task)[0].startswith("The disk is full. Free some space")


def test_a_broker_that_is_away_fails_no_request(task, monkeypatch):
    def refuse(*arguments, **options):
        raise ConnectionError

    with monkeypatch.context() as patch:
        patch.setattr(engine, "send", refuse)
        engine.advance(task.pk)
    expire(task)
    engine.sweep()
    assert at_rest(task).state == "review"


def test_the_sweeper_passes_over_a_task_that_it_cannot_advance(task):
    for days in (-1, 1):
        Task.objects.create(workflow_name="gone", owner=task.owner, created=task.created + timedelta(days))
    engine.sweep()
    assert at_rest(task).state == "review"


def test_the_sweeper_leaves_a_moving_task_to_the_process_that_runs_it(task, lost_messages):
    engine.advance(task.pk)
    expire(task)
    run_step(task.steps.first().pk)
    sent = []
    lost_messages.setattr(engine, "send", lambda task_id, steps, **_: sent.extend(map(str, steps)))
    engine.sweep()
    assert sent == []
    task.steps.filter(status=Status.DONE).update(finished=timezone.now() - timedelta(minutes=1))
    engine.sweep()
    assert sent == ["shop"]


def test_a_killed_process_leaves_no_lock(tmp_path):
    hold = "import filelock, sys; lock = filelock.FileLock(sys.argv[1]); lock.acquire(); print(flush=True); input()"
    command = [sys.executable, "-c", hold, tmp_path / "lock"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        holder.stdout.readline()
        with pytest.raises(TimeoutError):
            FileLock(tmp_path / "lock").acquire(timeout=0)
        holder.kill()
    with FileLock(tmp_path / "lock", timeout=0) as lock:
        assert lock.is_locked


@pytest.mark.parametrize("error", [full_database(), OSError(errno.ENOSPC, "No space left on device")])
def test_a_disk_that_fills_during_migration_is_named(db, monkeypatch, error):
    def failing(*args, **options):
        raise error

    monkeypatch.setattr(stores, "call_command", failing)
    with pytest.raises(outages.DiskFullError):
        stores.migrate()


def test_a_message_for_a_deleted_task_does_nothing(task, lost_messages):
    engine.advance(task_id := task.pk)
    step_id = task.steps.first().pk
    task.delete()
    engine.advance(task_id)
    run_step(step_id)
    assert not calls


def test_without_beat_the_deployed_watch_recovers_a_lost_message(task, lost_messages, settings):
    engine.advance(task.pk)
    lost_messages.undo()
    expire(task)
    settings.ENVIRONMENT = settings.ENVIRONMENT.model_copy(update={"redis_url": "redis://unused"})
    for job in watch.jobs():
        job()
    assert at_rest(task).state == "review"
