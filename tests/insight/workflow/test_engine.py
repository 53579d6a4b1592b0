import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import connection
from django.utils import timezone

from agents.artifacts import Problem
from insight.workflow import engine
from insight.workflow.declaration import Verdict
from insight.workflow.execution import run_step
from insight.workflow.lease import claim
from insight.workflow.models import Decision, IllegalMoveError, Status, Task
from insight.workflow.paying import Replies
from insight.workflow.services import (
    StaleDecisionError,
    gate_decide,
    open_gate,
    task_cancel,
    task_resume,
    task_roll_back,
)
from tests.insight.waiting import at_rest, until
from tests.insight.workflow.toy import Note, calls, script
from tools.errors import InsightError, TransientError


def run(task, *, automatic=False):
    Task.objects.filter(pk=task.pk).update(automatic_gates=["menu"] if automatic else [])
    engine.advance(task.pk)
    return at_rest(task)


def decide(task, **verdict):
    gate_decide(task.pk, step_id=open_gate(task).pk, verdict=Verdict(**verdict), user=task.owner)
    return at_rest(task)


def raising(error, times=99):
    def step(run):
        if calls[str(run.step)] <= times:
            raise error

    return step


def expire(task):
    task.steps.update(expires=timezone.now() - timedelta(seconds=1))


def test_it_stops_at_a_gate_and_goes_on_when_approved(task):
    assert run(task).state == "review"
    assert calls == {"read": 1, "shop": 1}
    assert decide(task, approved=True).state == "delivered"
    assert calls == dict.fromkeys(["read", "shop", "chop:leek", "chop:kale", "boil", "salt"], 1)
    assert task.spans.filter(kind="step", seconds__gte=0).count() == 6
    assert not task.bad_cases.exists()


def test_steps_and_parts_of_one_stage_run_side_by_side(task):
    together = threading.Barrier(3, timeout=20)
    script.update(dict.fromkeys(["chop:leek", "chop:kale", "boil"], lambda run: together.wait() and None))
    assert run(task, automatic=True).state == "delivered"


def test_a_rejection_needs_a_reason_reruns_its_step_and_is_a_bad_case(task):
    run(task)
    with pytest.raises(InsightError, match="reason"):
        decide(task, approved=False, reason=" ")
    assert decide(task, approved=False, reason="No leeks").state == "review"
    assert calls == {"read": 1, "shop": 2}
    case = task.bad_cases.get()
    assert (case.source, case.reason, case.trace_id) == ("rejection", "No leeks", task.trace_id)
    assert "shop 1" in case.failed_output
    assert task.artifact(Note).text == "shop 2"


def test_of_many_decisions_at_once_one_counts(task):
    gate = open_gate(run(task))

    def reject(_):
        try:
            gate_decide(task.pk, step_id=gate.pk, verdict=Verdict(False, "No"), user=task.owner)
        except StaleDecisionError:
            return False
        finally:
            connection.close()
        return True

    with ThreadPoolExecutor(6) as people:
        assert sum(people.map(reject, range(6))) == 1
    at_rest(task)
    assert not reject(None)
    assert Decision.objects.count() == 1


def test_a_judge_sends_work_back_without_a_person(task):
    script["judge"] = lambda: calls["salt"] == 3
    assert run(task, automatic=True).state == "delivered"
    assert (calls["salt"], calls["boil"]) == (3, 1)


def test_a_transient_error_is_retried_and_pays_once(task):
    paid = []

    def shop(run):
        replies = Replies(run.task.pk)
        if replies.get("leeks") is None:
            paid.append(1)
            replies.put("leeks", {"price": 2})
        raising(TransientError("Busy"), times=3)(run)

    script["shop"] = shop
    assert run(task).state == "review"
    assert (calls["shop"], len(paid)) == (4, 1)


def test_a_retry_waits_for_its_time(task, settings):
    settings.RETRY_SECONDS = (3600,)
    script["read"] = raising(TransientError("Busy"))
    engine.advance(task.pk)
    step = until(lambda: task.steps.filter(retries=1, status=Status.QUEUED).first())
    assert step.not_before > timezone.now() + timedelta(seconds=3500)
    assert claim(step.pk) is None
    assert calls == {"read": 1}


@pytest.mark.parametrize(
    ("error", "tries"), [(TransientError("Busy"), 4), (InsightError("Bad key"), 1), (KeyError("oops"), 1)]
)
def test_a_failure_escalates_with_a_bad_case_and_resumes_from_its_checkpoint(task, error, tries):
    script["boil"] = raising(error)
    assert run(task, automatic=True).state == "escalated"
    assert calls["boil"] == tries
    assert str(error) in task.bad_cases.get(source="failure").reason
    del script["boil"]
    task_resume(task.pk)
    assert at_rest(task).state == "delivered"
    assert (calls["shop"], calls["chop:leek"], calls["salt"]) == (1, 1, 1)


def test_a_defect_stops_the_step_and_leaves_no_checkpoint(task):
    script["read"] = lambda run: [Problem(check="C1", code="burnt", message="It is burnt")]
    assert run(task).state == "escalated"
    assert (task.latest(Note), calls["shop"]) == (None, 0)
    assert "read 1" in task.bad_cases.get(code="burnt").failed_output


def test_all_shortfalls_make_one_bad_case_and_stop_nothing(task):
    for name in ("read", "boil"):
        script[name] = lambda run: [Problem(check="C3", code="few", message=run.step.name, severity="shortfall")]
    assert run(task, automatic=True).state == "delivered"
    assert task.bad_cases.get().reason == "read\nboil"


def test_cancelling_stops_a_step_at_its_next_batch(task):
    reached = []

    def read(run):
        task_cancel(task.pk)
        try:
            run.progress(1, 1)
            reached.append("the next batch")
        finally:
            reached.append("the end")

    script["read"] = read
    assert run(task).state == "cancelled"
    assert until(lambda: reached) == ["the end"]
    assert task.latest(Note) is None


def test_illegal_moves_are_refused(task):
    with pytest.raises(IllegalMoveError):
        task.move("make")
    run(task, automatic=True)
    with pytest.raises(IllegalMoveError):
        task_cancel(task.pk)
    with pytest.raises(IllegalMoveError):
        task_roll_back(task.pk, step="read")


def test_rolling_back_reruns_from_that_step_and_never_skips_ahead(task):
    script["salt"] = raising(InsightError("No salt"), times=1)
    run(task)
    with pytest.raises(InsightError, match="not reached"):
        task_roll_back(task.pk, step="salt")
    decide(task, approved=True)
    task_roll_back(task.pk, step="boil")
    assert at_rest(task).state == "delivered"
    assert (calls["shop"], calls["boil"]) == (1, 2)


def test_a_message_delivered_twice_runs_once(task):
    run_step(run(task).steps.first().pk)
    assert calls["read"] == 1


def test_the_sweeper_sends_a_lost_message_again(task, lost_messages):
    engine.advance(task.pk)
    lost_messages.undo()
    expire(task)
    engine.sweep()
    assert at_rest(task).state == "review"


def test_a_worker_that_lost_its_lease_writes_nothing(task, lost_messages):
    def stall(run):
        expire(task)
        engine.sweep()

    script["read"] = stall
    engine.advance(task.pk)
    run_step(task.steps.first().pk)
    assert (calls["read"], task.latest(Note), task.steps.first().status) == (1, None, Status.QUEUED)


def test_a_step_that_keeps_killing_its_worker_escalates(task, lost_messages):
    engine.advance(task.pk)
    for _ in range(3):
        assert claim(task.steps.first().pk)
        expire(task)
        engine.sweep()
    assert at_rest(task).state == "escalated"
    assert task.bad_cases.get().code == "worker-lost"


def test_a_long_step_keeps_its_lease(task, settings):
    settings.LEASE_SECONDS = 0.2

    def read(run):
        first = run.row().get().expires
        until(lambda: run.row().get().expires > first, seconds=20)

    script["read"] = read
    assert run(task).state == "review"


def test_a_checkpoint_of_another_version_is_refused(task, monkeypatch):
    run(task)
    monkeypatch.setattr(Note, "schema_version", 2)
    with pytest.raises(InsightError, match="another version"):
        task.artifact(Note)
