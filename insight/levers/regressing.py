"""The eval set, shipped cases and researchers' own, on two versions of the levers."""

import logging
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

from django.conf import settings
from django.utils.translation import gettext as _

from agents.levers import Levers
from agents.llm import Gateway
from evaluation.regression.cases import Expected, because, judge
from evaluation.regression.comparison import Comparison, Pair, Result
from evaluation.regression.starting import Case, run_case, starting_set
from evaluation.regression.steps import lines_of
from insight.levers.models import Change, Kind, Run
from insight.levers.replaying import run_again, step_of, used_a_model
from insight.levers.spending import Purse, keyed_providers
from insight.levers.versions import latest_version, levers_at, standing
from insight.workflow.turns import heavy_turn
from tools.errors import InsightError
from tools.language import Label
from tools.report.sentences import say

logger = logging.getLogger(__name__)


class EvalCase(NamedTuple):
    key: str
    name: Label
    run: Callable[[Levers, Gateway | None], Result]


def run_plan(*, baseline: int | None = None, candidate: int | None = None, models: bool = True, **fields: Any) -> Run:
    """Unsaved. By default, today's levers against the recorded results of the last run that was clean."""
    latest, providers = latest_version(), keyed_providers() if models else []
    if any(not 0 <= version <= latest for version in (baseline or 0, candidate or 0)):
        raise InsightError(_("The versions here are 0 to %(latest)d. Choose among those.") % {"latest": latest})
    run = Run(
        baseline=baseline or 0, candidate=latest if candidate is None else candidate, providers=providers, **fields
    )
    clean = Run.objects.filter(verdict="clean", providers=providers, candidate__lte=run.candidate)
    if baseline is None and (earlier := clean.first()):
        run.earlier, run.baseline = earlier, earlier.candidate
    return run


def compare(run: Run, purse: Purse, on_pair: Callable[[Pair], None]) -> Comparison:
    old, new = levers_at(run.baseline), levers_at(run.candidate)
    same = old.model_dump(exclude={"version"}) == new.model_dump(exclude={"version"})
    earlier = run.earlier.comparison if run.earlier else None
    recorded = {pair.key: pair.after for pair in earlier.pairs if pair.after.judged} if earlier else {}
    pairs = []
    for case in eval_set():
        after = _attempt(case, new, purse)
        before = recorded.get(case.key) or (after if same else _attempt(case, old, purse))
        if run.providers and (before.status, after.status) == ("passed", "failed"):
            purse.replies.clear()  # A model's answers vary, so it has to fail twice.
            after = _attempt(case, new, purse)
        pairs.append(Pair(key=case.key, name=case.name, before=before, after=after))
        on_pair(pairs[-1])
    return Comparison(pairs=pairs)


def eval_set() -> Iterator[EvalCase]:
    for key, case in starting_set().cases.items():
        yield EvalCase(key, case.name, partial(_shipped, case))
    for change in standing(latest_version()).filter(kind=Kind.CASE):
        yield EvalCase(f"v{change.pk}", Label.verbatim(change.name), partial(_from_bad_case, change))


def _attempt(case: EvalCase, levers: Levers, purse: Purse) -> Result:
    try:
        return case.run(levers, purse.gateway())
    except InsightError as error:
        return because("broken", str(error))
    except Exception as error:
        logger.exception("The eval case %s crashed", case.key)
        return because("failed", f"{type(error).__name__}: {error}")


def _shipped(case: Case, levers: Levers, gateway: Gateway | None) -> Result:
    with heavy_turn():
        return run_case(case, settings.THRESHOLDS, levers, gateway)


def _from_bad_case(change: Change, levers: Levers, gateway: Gateway | None) -> Result:
    if not change.bad_case:
        return Result(status="broken", reasons=[say("Its study was deleted. Undo this eval case to retire it.")])
    if used_a_model(step := step_of(change.bad_case)) and not gateway:
        return Result(status="skipped", reasons=[say("Its step ran with a language model, and this run has none.")])
    outcome, context = run_again(step, levers, gateway)
    return judge(Expected.model_validate(change.value["expected"]), [outcome], lines_of(outcome.artifact, context))
