"""A step that always kills its worker, and one whose worker stands still past its lease. Each try leaves a file."""

import os
import signal
import time

from django.conf import settings

from agents.runner import Outcome
from insight.workflow.declaration import Stage, Work, Workflow
from tests.insight.waiting import until
from tests.insight.workflow.toy import Note


def tries(name):
    """The ids of the processes that ran the step, in order."""
    return [int(path.read_text()) for path in sorted(settings.HOME.glob(f"{name}.[0-9]"))]


def _note_try(name):
    number = len(tries(name)) + 1
    (settings.HOME / f"{name}.{number}").write_text(str(os.getpid()))
    return number


def _fatal(run):
    _note_try("fatal")
    os.kill(os.getpid(), signal.SIGKILL)


def _frozen(run):
    if (number := _note_try("frozen")) == 1:
        os.kill(os.getpid(), signal.SIGSTOP)
    else:  # wakes the first, and lets it finish first
        os.kill(tries("frozen")[0], signal.SIGCONT)
        until(lambda: run.step.spans.exclude(ended=None).exists(), seconds=15)
        time.sleep(1)
    return Outcome(Note(text=f"try {number}"), [], [])


def _workflow(step):
    states = {name: name for name in ("queued", "working", "delivered", "escalated", "cancelled")}
    return Workflow(states, [Stage("working", [Work("probe", "probe", step)])])


FATAL, FROZEN = _workflow(_fatal), _workflow(_frozen)
