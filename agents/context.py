"""What an agent is given: a stored pack, and a narrow way to reach what the pack refers to."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from typing import Any, Protocol, TypeVar

from pydantic import BaseModel

from agents.artifacts import Artifact, Fallback, Problem
from agents.brief import Brief
from agents.edits import Edits, Feedback
from agents.labels import Labels
from agents.levers import Levers
from agents.llm import Gateway, ModelError
from agents.recalled import Recalled
from tools.errors import InsightError
from tools.marketplaces import MARKETPLACES
from tools.records import Evidence
from tools.report.sentences import Sentence
from tools.tool import Parameters, Result, Tool

A = TypeVar("A", bound=Artifact)


class ContextPack(BaseModel):
    agent: str
    brief: Brief
    artifacts: dict[str, str] = {}  # class name to the id of a stored artifact
    edits: Edits = Edits()
    rejections: list[str] = []  # reasons given at a gate
    feedback: Feedback = Feedback()  # for S6
    limitations: list[str] = []  # stated by a person who let an escalated task go on
    prompt_version: str | None = None
    output_schema: str
    retrieval_hints: list[str] = []
    levers: Levers = Levers()
    recalled: Recalled = Recalled()
    labels: Labels = Labels()


class Workspace(Protocol):
    def artifact(self, kind: type[A], reference: str) -> A: ...

    def evidence(self) -> Sequence[Evidence]:
        """The records in use, coded, ordered by id. Callers must not change them: the same object may be reused."""

    def span(self, kind: str, name: str) -> AbstractContextManager[Any]:
        """Yields the span, or None where nothing is traced."""

    def progress(self, done: int, total: int) -> None:
        """Report real counts. This also renews the step's lease, and raises once the task is cancelled."""


@dataclass(frozen=True)
class Context:
    pack: ContextPack
    workspace: Workspace
    gateway: Gateway | None = None  # None without a key
    fallbacks: list[Fallback] = field(default_factory=list)  # of this run, so far
    check: Callable[["Context", Any], list[Problem]] = lambda context, artifact: []  # the runner sets the step's own

    @property
    def models(self) -> Gateway:
        """For `improve`, which runs only with a gateway."""
        assert self.gateway
        return self.gateway

    def fell_back(self, part: Sentence, error: InsightError) -> None:
        """The draft of this part stands. It gets a bad case, and the rest of the improvement is kept."""
        cause = error.cause if isinstance(error, ModelError) else ModelError.cause
        code = type(error).__name__
        self.fallbacks.append(Fallback(agent=self.pack.agent, part=part, cause=cause, code=code, message=str(error)))

    def briefing(self, draft: Artifact) -> dict[str, object]:
        """For a model to reflect on: the market, what the self-check finds in the draft, and what people corrected."""
        market = MARKETPLACES[self.pack.brief.marketplace]
        return {
            "marketplace": {"site": f"amazon.{market.domain}", "language": market.language},
            "problems": [problem.message for problem in self.check(self, draft)],
            "rejections": self.pack.rejections,
            **self.pack.recalled.for_a_model(),
        }

    def require_sound(self, artifact: Artifact) -> None:
        """As an ask's `check`, it has the model repair what the self-check would reject."""
        if defects := [problem.message for problem in self.check(self, artifact) if problem.severity == "defect"]:
            raise ValueError("\n".join(defects))

    def read(self, kind: type[A]) -> A:
        return self.workspace.artifact(kind, self.pack.artifacts[kind.__name__])

    def call(self, tool: Tool[Parameters, Result], parameters: Parameters, **supplies: Any) -> Result:
        with self.workspace.span("tool", tool.name) as span:
            result = tool.run(parameters, **supplies)
            if span:
                span.note(parameters, result)
            return result
