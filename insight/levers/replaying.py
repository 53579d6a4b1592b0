"""A bad case's step, run again from its stored pack. It only reads the task."""

from collections.abc import Sequence
from contextlib import suppress
from difflib import SequenceMatcher
from functools import cached_property
from typing import Any

from django.conf import settings
from django.db import transaction
from django.utils.translation import gettext as _
from pydantic import ValidationError

from agents.artifacts import Scope
from agents.collection import CodedPosts, CodedReviews
from agents.context import A, Context, ContextPack
from agents.levers import Levers
from agents.llm import Gateway
from agents.runner import Outcome, run_agent
from agents.writer import Manuscript
from evaluation.regression.steps import Scratch, lines_of
from evaluation.steps import STEPS
from insight.levers.packs import put_levers
from insight.memory.studies import earlier_studies
from insight.quality.cases import output_of
from insight.quality.models import BadCase, Source
from insight.studies.evidence import load_evidence, records_in
from insight.studies.photos import photo_named
from insight.workflow.models import Checkpoint, Step, locked
from insight.workflow.turns import heavy_turn
from tools.errors import InsightError
from tools.records import Evidence, Kind, Record

ANSWERS_FOR = {"editing": "writing", "rewrite": "evaluation"}
BUYING = ("review_collection", "social_collection")
MOST_CHANGES, MOST_LINES, LONGEST_LINE = 100, 30, 1500


def step_of(case: BadCase) -> Step:
    """The row whose pack is replayed."""
    if (row := case.step_row) and case.source != Source.FAILURE:
        # The report is the writer's, and a round that was kept from earlier has no pack of its own.
        named = case.task.steps.filter(name=ANSWERS_FOR.get(row.name, row.name), part=row.part)
        row = named.filter(pk__lte=row.pk, pack__isnull=False).last()
    if not (row and row.pack and str(row) in STEPS):
        raise InsightError(_("This step has no agent's pack to replay. Run the study again from it."))
    if row.name in BUYING and case.task.input.get("services"):
        raise InsightError(_("A replay buys no data, so it cannot repeat a live collection."))
    return row


class _Stored(Scratch):
    def __init__(self, step: Step, pack: ContextPack) -> None:
        super().__init__()
        self._checkpoints, self._pack = Checkpoint.objects.filter(step__task=step.task_id).order_by("pk"), pack
        self.photo = photo_named

    def artifact(self, kind: type[A], reference: str) -> A:
        return self._checkpoints.get(pk=reference).load(kind)

    def records(self, reference: str, kind: Kind) -> list[Record]:
        return super().records(reference, kind) if reference in self.sets else records_in([reference], kind)

    def evidence(self) -> Sequence[Evidence]:
        return self._evidence

    @cached_property
    def _evidence(self) -> list[Evidence]:
        """As it was when the step ran, even if the task has gone back since."""
        reference = self._pack.artifacts[Scope.__name__]
        if recoding := self.artifact(Scope, reference).recoding:
            return load_evidence([recoding.records])
        earlier = self._checkpoints.filter(pk__lt=int(reference))
        kinds = (CodedReviews, CodedPosts)
        return load_evidence([earlier.filter(kind=kind.__name__).latest("pk").load(kind).records for kind in kinds])


def run_again(step: Step, levers: Levers | None, gateway: Gateway | None) -> tuple[Outcome[Any], Context]:
    """With the pack's own levers, unless others are given. A step that had no language model gets none."""
    pack, (agent, check, _gate) = ContextPack.model_validate(step.pack), STEPS[str(step)]
    if levers:
        if agent.output is Manuscript and levers.hints != pack.levers.hints:
            _search_again(step, pack, levers)
        put_levers(pack, levers)
        pack.brief.thresholds = levers.over(settings.THRESHOLDS)
    context = Context(pack, _Stored(step, pack), gateway if pack.prompt_version else None)
    with heavy_turn():
        return run_agent(agent, context, check), context


def _search_again(step: Step, pack: ContextPack, levers: Levers) -> None:
    """The search pins what it finds in the task, so it runs in a transaction that is rolled back."""
    keywords = _Stored(step, pack).artifact(Scope, pack.artifacts[Scope.__name__]).keywords
    with locked(step.task_id) as task:
        task.pins = {}
        task.save(update_fields=["pins"])
        pack.recalled.studies = earlier_studies(task, pack.brief, keywords, levers.hints_for(pack.brief))
        transaction.set_rollback(True)


def used_a_model(step: Step) -> bool:
    return bool((step.pack or {}).get("prompt_version"))


def before_and_after(case: BadCase, levers: Levers | None, gateway: Gateway | None) -> dict[str, Any]:
    outcome, context = run_again(step := step_of(case), levers, gateway)
    changes = _changes(_before(case, step, context), lines_of(outcome.artifact, context))
    failures = step.bad_cases.filter(source=Source.FAILURE).values_list("reason", flat=True)
    found = list(dict.fromkeys([*(problem["message"] for problem in step.problems), *failures]))
    return {
        "version": context.pack.levers.version,
        "prompts": context.pack.prompt_version if context.gateway else None,
        "model_missing": used_a_model(step) and not gateway,
        "problems": [found, [problem.message for problem in (*outcome.problems, *outcome.discarded)]],
        "changes": changes[:MOST_CHANGES],
        "count": len(changes),
    }


def _before(case: BadCase, step: Step, context: Context) -> list[str]:
    """A step that failed left no checkpoint: its bad case has the artifact, or a traceback."""
    stored = output_of(step) or case.failed_output
    with suppress(ValidationError, KeyError):
        return lines_of(STEPS[str(step)].agent.output.model_validate_json(stored), context)
    return stored.splitlines()


def _changes(before: list[str], after: list[str]) -> list[list[str]]:
    return [
        [_excerpt(before[start:end]), _excerpt(after[since:until])]
        for verb, start, end, since, until in SequenceMatcher(None, before, after).get_opcodes()
        if verb != "equal"
    ]


def _excerpt(lines: list[str]) -> str:
    more = [f"… (+{len(lines) - MOST_LINES})"] if len(lines) > MOST_LINES else []
    return "\n".join([*(line[:LONGEST_LINE] for line in lines[:MOST_LINES]), *more])
