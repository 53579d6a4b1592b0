"""A task's steps as people see them, on its page and in a terminal."""

from dataclasses import dataclass
from typing import Any

from agents.artifacts import Problem
from insight.language import worded
from insight.workflow.declaration import Gate, Work
from insight.workflow.models import Status, Step, Task

URGENCY = [Status.FAILED, Status.RUNNING, Status.WAITING, Status.QUEUED, Status.PENDING, Status.DONE]


@dataclass(frozen=True)
class Line:
    name: str
    label: str
    rows: list[Step]  # its parts; none before it is reached
    is_gate: bool
    in_parts: bool = False

    @property
    def status(self) -> str:
        return min((Status(row.status) for row in self.rows), key=URGENCY.index, default=Status.PENDING)

    @property
    def done(self) -> int:
        return sum(row.status == Status.DONE if self.in_parts else row.done for row in self.rows)

    @property
    def total(self) -> int:
        return len(self.rows) if self.in_parts else sum(row.total for row in self.rows)

    @property
    def seconds(self) -> float:
        """Parts may run side by side, or one after another."""
        runs = [(row.started, row.finished) for row in self.rows if row.started and row.finished]
        return (max(end for _, end in runs) - min(start for start, _ in runs)).total_seconds() if runs else 0

    @property
    def retrying(self) -> str:
        """Why it waits to try again."""
        return next((r.error for r in self.rows if r.error and r.status in (Status.PENDING, Status.QUEUED)), "")


def lines(task: Task) -> list[Line]:
    rows = list(task.current_steps.defer("pack"))
    own = ((step, [row for row in rows if row.name == step.name]) for s in task.workflow.stages for step in s.steps)
    return [
        Line(step.name, str(step.label), its, isinstance(step, Gate), isinstance(step, Work) and step.if_needed)
        for step, its in own
        if _is_shown(step, its)
    ]


def _is_shown(step: Work | Gate, rows: list[Step]) -> bool:
    if isinstance(step, Gate):
        return not step.judge or any(row.status == Status.WAITING for row in rows)
    return not step.if_needed or any(row.part or row.status == Status.FAILED for row in rows)


def shortfalls(task: Task) -> list[str]:
    found = task.current_steps.filter(status=Status.DONE).values_list("problems", flat=True)
    return list(dict.fromkeys(in_words(problem) for problems in found for problem in problems))


def in_words(stored: dict[str, Any]) -> str:
    """In the page's language, where the check gave a sentence. Workers and commands use English."""
    problem = Problem.model_validate(stored)
    return worded(problem.sentence) if problem.sentence else problem.message


def errors(task: Task) -> list[str]:
    return list(dict.fromkeys(task.current_steps.filter(status=Status.FAILED).values_list("error", flat=True)))
