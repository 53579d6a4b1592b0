import threading
import time
from datetime import timedelta

import pytest
from django.utils import timezone

from insight.workflow import canvas, engine, queues, tasks, turns
from insight.workflow.declaration import Stage, Work, Workflow
from insight.workflow.models import Status, Task
from insight.workflow.worker import LARGE_THREADS
from tests.insight.waiting import at_rest, until
from tests.insight.workflow.toy import TOY, calls, perform, script

SACKS = [str(number) for number in range(20)]
FEAST = Workflow(
    TOY.states, [Stage("plan", [Work("peel", "", perform, lambda task: SACKS, heavy=True)])], lambda task: True
)
SNACK = Workflow(TOY.states, [Stage("plan", [Work("toast", "", perform, heavy=True)])])


@pytest.fixture
def start(worker, pm, settings):
    settings.WORKFLOWS = {
        "feast": f"{__name__}.FEAST",
        "snack": f"{__name__}.SNACK",
        "toy": f"{perform.__module__}.TOY",
    }
    calls.clear()
    script.clear()

    def started(name):
        task = Task.objects.create(workflow_name=name, title=name, owner=pm)
        engine.advance(task.pk)
        return task

    return started


@pytest.fixture
def feast(start):
    """Stuck in its first part, until it is let go."""
    go = threading.Event()
    script.update({f"peel:{sack}": lambda run: go.wait(60) and None for sack in SACKS})
    task = start("feast")
    until(lambda: calls and task.steps.filter(status=Status.RUNNING).count() == LARGE_THREADS)
    yield task, go
    go.set()
    at_rest(task)


def sweep_overdue(task):
    task.steps.filter(status=Status.QUEUED).update(expires=timezone.now() - timedelta(seconds=1))
    engine.sweep()


def test_a_large_task_holds_up_no_gate(start, feast):
    assert at_rest(start("toy")).state == "review"


def test_a_small_heavy_step_waits_for_one_large_part(start, feast):
    snack = start("snack")
    until(lambda: len(turns._line) == 2)
    feast[1].set()
    assert at_rest(snack).state == "delivered"
    assert list(calls).index("toast") == 1


def test_a_message_that_waits_is_not_sent_again(feast, monkeypatch):
    task, sent, message = feast[0], [], canvas._message
    monkeypatch.setattr(canvas, "_message", lambda step: sent.append(step) or message(step))
    tasks.sweep.delay()
    until(lambda: queues.is_waiting(task.steps.last(), queues.LARGE))
    sweep_overdue(task)
    assert not sent


def test_a_message_that_a_probe_overtook_is_sent_again(start, monkeypatch):
    with monkeypatch.context() as losing:
        losing.setattr(type(canvas.chain(tasks.sweep.si(), tasks.sweep.si())), "apply_async", lambda *_: None)
        task = start("snack")
    queues.note_probe(queues.STEPS, "sent", now := time.time())
    sweep_overdue(task)
    assert not calls
    queues.note_probe(queues.STEPS, "taken", now)
    sweep_overdue(task)
    assert at_rest(task).state == "delivered"


@pytest.mark.parametrize(
    ("chore", "queue"),
    [("insight.reports.delivery.outbox.send_due", "quick"), ("insight.reports.index.store.index_requested", "steps")],
)
def test_mail_never_queues_behind_a_chore_that_computes(chore, queue, settings):
    assert chore in settings.CHORES
    assert tasks.app.amqp.router.route({}, tasks.run_chore.name, [chore])["queue"].name == queue
