"""The steps that code a large study's texts side by side. In a small study they have nothing to do."""

from typing import Any

from agents.artifacts import Artifact
from agents.chunks import CODED, Chunk, chunk_coder, chunk_joiner, chunk_starts
from agents.runner import Outcome
from evaluation.steps import STEPS, Checked
from insight.studies.workspace import perform
from insight.workflow.lease import Run
from insight.workflow.models import Task


def chunk_names(task: Task) -> list[str]:
    return [f"{kind} {start}" for kind, coded in CODED.items() for start in chunk_starts(task.artifact(coded))]


def chunk(run: Run) -> Outcome[Any]:
    if not run.step.part:
        return Outcome(Artifact(), [], [])
    kind, start = run.step.part.split()
    return perform(run, Checked(chunk_coder(kind, int(start))))


def chunked_kinds(task: Task) -> list[str]:
    parts = task.current_steps.filter(name="chunks").exclude(part="").values_list("part", flat=True)
    return list(dict.fromkeys(part.split()[0] for part in parts))


def totals(run: Run) -> Outcome[Any]:
    if not (kind := run.step.part):
        return Outcome(Artifact(), [], [])
    stored = run.task.checkpoints(Chunk).filter(step__part__startswith=kind).order_by("step_id")
    joiner = chunk_joiner(CODED[kind], [each.load(Chunk) for each in stored])
    return perform(run, Checked(joiner, STEPS[f"{kind}_coding"].check))
