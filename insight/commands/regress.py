import sys
from argparse import Namespace

from evaluation.regression.comparison import Pair
from insight.commands.output import note
from insight.levers.jobs import run_here
from insight.levers.regressing import run_plan
from tools.errors import InsightError
from tools.report.wording import Wording

ENDINGS = {
    "clean": (0, "No regression."),
    "regression": (1, "Regression: a case that passed now fails. Undo the change, or mend it."),
    "incomplete": (2, "Incomplete: a case could not be judged."),
}


def main(arguments: Namespace) -> None:
    run = run_plan(baseline=arguments.baseline, candidate=arguments.candidate, models=not arguments.no_models)
    recorded = f", as run {run.earlier.pk} recorded it" if run.earlier else ""
    note(f"Version {run.candidate} against version {run.baseline}{recorded}.")
    note(f"With {' and '.join(run.providers)}." if run.providers else "With no language model, so no prompt is tested.")
    run_here(run, _print)
    if not (comparison := run.comparison):
        raise InsightError(run.error)
    (before, after), (change, low, high) = comparison.passed, comparison.points
    print(f"\nOf {comparison.judged} cases, {before} passed before and {after} pass now.")
    print(f"Change: {change:+.0f} points (95% interval {low:+.0f} to {high:+.0f}). Cost: ¥{run.yuan:.2f}.")
    status, ending = ENDINGS[comparison.verdict]
    print(ending)
    sys.exit(status)


def _print(pair: Pair) -> None:
    print(f"{pair.change:8} {pair.name.en}", flush=True)
    for reason in pair.telling.reasons:
        print(f"{'':10} {Wording({}, 'en').text(reason)}")
