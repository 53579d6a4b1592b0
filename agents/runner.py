"""The one way that an agent runs: draft, improve, check, and fall back to the draft."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Generic

from agents.artifacts import Artifact, Problem
from agents.context import A, Context
from agents.levers import applying
from agents.llm import ModelError
from agents.prompts import prompt
from tools.errors import InsightError
from tools.report.sentences import Sentence, say


@dataclass(frozen=True)
class Agent(Generic[A]):
    name: str
    needs: tuple[type[Artifact], ...]  # the only artifacts that its pack refers to
    output: type[A]
    draft: Callable[[Context], A]
    improve: Callable[[Context, A], A] | None = None  # run only with a gateway; it must not change the draft
    prompts: tuple[str, ...] = ()  # that `improve` uses
    part: Sentence = field(default_factory=lambda: say("a step of the study"))  # what falls back if `improve` fails

    @property
    def prompt_version(self) -> str | None:
        return ", ".join(str(prompt(name)) for name in self.prompts) or None


@dataclass(frozen=True)
class Outcome(Generic[A]):
    artifact: A
    problems: list[Problem]  # of the artifact
    discarded: list[Problem]  # why an improvement, or a part of one, was not used

    @property
    def defects(self) -> list[Problem]:
        return [problem for problem in self.problems if problem.severity == "defect"]


def run_agent(agent: Agent[A], context: Context, check: Callable[[Context, A], list[Problem]]) -> Outcome[A]:
    with applying(context.pack.levers):
        return _run(agent, replace(context, check=check))


def _run(agent: Agent[A], context: Context) -> Outcome[A]:
    draft = agent.draft(context)
    if agent.improve and context.gateway:
        try:
            improved = agent.improve(context, draft)
            outcome = _outcome(improved, context)
            if not outcome.defects:
                return outcome
            raise ModelError(" ".join(defect.message for defect in outcome.defects))
        except InsightError as error:
            context.fell_back(agent.part, error)
    return _outcome(draft, context)


def _outcome(artifact: A, context: Context) -> Outcome[A]:
    discarded = [Problem(check=each.agent, code=each.code, message=each.message) for each in context.fallbacks]
    marked = artifact.model_copy(update={"fallbacks": [*artifact.fallbacks, *context.fallbacks]})
    return Outcome(marked, context.check(context, marked), discarded)
