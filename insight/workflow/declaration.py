"""How a workflow describes itself: stages and gates, in order."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

    from agents.runner import Outcome
    from insight.workflow.lease import Run
    from insight.workflow.models import Task
    from tools.language import Language

QUEUED, DELIVERED, ESCALATED, CANCELLED = "queued", "delivered", "escalated", "cancelled"


@dataclass(frozen=True)
class Work:
    """A step. It must be safe to run twice. A defect among its outcome's problems stops the task."""

    name: str
    label: "StrOrPromise"
    run: Callable[["Run"], "Outcome[Any]"]
    parts: Callable[["Task"], Sequence[str]] | None = None  # keys to fan out into
    heavy: bool = False  # a process runs one of these at a time
    if_needed: bool = False  # shown only where it has parts, and counted in those


@dataclass(frozen=True)
class Stage:
    """Steps that run side by side."""

    state: str
    steps: Sequence[Work]

    @property
    def single(self) -> bool:
        return len(self.steps) == 1 and not self.steps[0].parts


@dataclass(frozen=True)
class Verdict:
    approved: bool
    reason: str = ""
    changes: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Gate:
    """Holds no worker. A person decides it, unless its judge does; a rejection goes back to the step `back_to`."""

    state: str
    name: str
    label: "StrOrPromise"
    back_to: str
    reviews: str | None = None  # the step whose result it shows, if that is a later one than `back_to`
    judge: Callable[["Task"], Verdict | None] | None = None

    @property
    def steps(self) -> Sequence["Gate"]:
        return [self]


@dataclass(frozen=True)
class Workflow:
    states: Mapping[str, "StrOrPromise"]  # with their labels
    stages: Sequence[Stage | Gate]
    is_large: Callable[["Task"], bool] = lambda task: False  # its steps then have a queue of their own
    page: str = "tracing:trace"  # the name of a URL that takes a task's id; messages and bad cases lead there
    language: Callable[["Task"], "Language"] = lambda task: "en"  # of the messages about a task

    def position(self, name: str) -> int:
        return next(at for at, stage in enumerate(self.stages) if any(step.name == name for step in stage.steps))

    def step(self, name: str) -> Work | Gate:
        return next(step for step in self.stages[self.position(name)].steps if step.name == name)

    def allows(self, state: str, then: str) -> bool:
        """One state forward, any number back, or out to a person. An ended task stays as it is."""
        path = list(dict.fromkeys([QUEUED, *(stage.state for stage in self.stages), DELIVERED]))
        if state in (DELIVERED, CANCELLED):
            return False
        if then in (ESCALATED, CANCELLED):
            return True
        if state == ESCALATED:
            return then in path[1:-1]
        return then in path[1 : path.index(state) + 2]
