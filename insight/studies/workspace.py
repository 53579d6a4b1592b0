"""What the Master gives an agent: its context pack, and a workspace behind it."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from functools import partial
from typing import Any

from agents.collection import LiveSources
from agents.context import A, Context, ContextPack
from agents.cross_analysis import WORKERS
from agents.edits import Feedback
from agents.llm import Image
from agents.runner import Agent, Outcome, run_agent
from agents.study import Study
from evaluation.steps import STEPS, Checked
from insight.labels.packs import add_labels
from insight.levers.packs import add_levers
from insight.memory.packs import add_recalled
from insight.memory.rules import require_schema
from insight.studies.decided import decisions, edits_of, settled_brief
from insight.studies.evidence import evidence_store, load_evidence, records_in, records_left, study_evidence
from insight.studies.intake import uploaded_records
from insight.studies.live import live_sources
from insight.studies.photos import photo_named
from insight.tracing.spans import span
from insight.workflow.gateway import gateway_of
from insight.workflow.lease import Run
from insight.workflow.models import Checkpoint, Task
from tools.records import Evidence, Kind, Record


class StudyWorkspace:
    def __init__(self, run: Run) -> None:
        self._run = run
        self.artifact, self.span, self.progress = run.artifact, run.span, run.progress
        self._evidence: Sequence[Evidence] | None = None

    def evidence(self) -> Sequence[Evidence]:
        if self._evidence is None:
            self._evidence = study_evidence(self._run.task)
        return self._evidence

    def live(self) -> AbstractContextManager[LiveSources]:
        return live_sources(self._run.task)

    def uploaded(self, kind: Kind) -> list[Record]:
        return uploaded_records(self._run, kind)

    def store(self, records: Sequence[Record]) -> str:
        return evidence_store(self._run.step, records)

    def records(self, reference: str, kind: Kind) -> list[Record]:
        return records_in([reference], kind)

    def rest(self, reference: str, kind: str, without: str, window: slice) -> list[Record]:
        return records_left(reference, kind, without, window)

    def coded(self, references: Sequence[str]) -> list[Evidence]:
        return load_evidence(references)

    def photo(self, reference: str) -> Image:
        return photo_named(reference)


class _Onlooker:
    """A workspace for a page, which reads and runs no step."""

    def __init__(self, task: Task) -> None:
        self.evidence = partial(study_evidence, task)
        self.span = partial(span, task.pk)

    def artifact(self, kind: type[A], reference: str) -> A:
        return Checkpoint.objects.get(pk=reference).load(kind)

    def progress(self, done: int, total: int) -> None:
        pass


def study_of(task: Task) -> Study:
    """As the agents see it. The first call in a process loads the evidence."""
    return Study(onlooking(task, WORKERS[0]))


def onlooking(task: Task, agent: Agent[Any]) -> Context:
    add_labels(task, pack := pack_of(task, agent))
    return Context(pack, _Onlooker(task))


def run_listed(run: Run, feedback: Feedback | None = None) -> Outcome[Any]:
    """The agent that `STEPS` lists under this step's name."""
    return perform(run, STEPS[str(run.step)], feedback)


def perform(run: Run, checked: Checked, feedback: Feedback | None = None) -> Outcome[Any]:
    agent, check, gate = checked
    task, gateway = run.task, gateway_of(run.task, run.progress)
    pack = pack_of(task, agent)
    pack.rejections = [d.reason for d in decisions(task, gate).filter(approved=False) if "chapter" not in d.changes]
    pack.feedback, pack.prompt_version = feedback or Feedback(), agent.prompt_version if gateway else None
    add_levers(task, pack)
    add_recalled(task, pack, gate if agent.improve else "")
    add_labels(task, pack)
    run.keep_pack(pack)
    with run.span("agent", agent.name):
        outcome = run_agent(agent, Context(pack, StudyWorkspace(run), gateway), check)
    require_schema(outcome.artifact)
    return outcome


def pack_of(task: Task, agent: Agent[Any]) -> ContextPack:
    return ContextPack(
        agent=agent.name,
        brief=settled_brief(task),
        artifacts={kind.__name__: str(task.checkpoints(kind).only("pk").latest("pk").pk) for kind in agent.needs},
        edits=edits_of(task),
        limitations=task.input.get("limitations", []),
        output_schema=f"{agent.output.__name__} v{agent.output.schema_version}",
    )
