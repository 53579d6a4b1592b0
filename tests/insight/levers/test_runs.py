from argparse import Namespace
from datetime import timedelta

import pytest
from django.utils import timezone

from agents.llm.errors import BudgetError
from evaluation.regression.starting import starting_set
from insight.commands import regress
from insight.environment import Environment
from insight.levers import jobs
from insight.levers.changes import eval_case_add, lever_undo
from insight.levers.models import Run
from insight.levers.spending import Purse
from insight.quality.feedback import feedback_add
from insight.tracing.models import Span
from insight.workflow.models import Checkpoint, Step, Task
from insight.workflow.services import task_resume
from tests.insight.studies.staged import coded_study, unsaved
from tests.insight.waiting import at_rest, until
from tests.stand_ins.models import ClaudeStandIn, garbage
from tools.errors import InsightError

pytestmark = pytest.mark.usefixtures("quick_set")
KEYWORDS = starting_set().cases["keywords"]


def exit_status(baseline=None, candidate=None):
    with pytest.raises(SystemExit) as ending:
        regress.main(Namespace(baseline=baseline, candidate=candidate, no_models=False))
    return ending.value.code


def test_the_command_fails_on_a_regression_until_it_is_undone(pull, researcher, capsys):
    change = pull("threshold", name="personas", number=9)
    assert [exit_status(), exit_status()] == [1, 1]
    assert "worse    Two planted groups become personas" in capsys.readouterr().out
    lever_undo(change, user=researcher)
    assert exit_status() == 0
    with pytest.raises(InsightError, match="The versions here are 0 to"):
        exit_status(candidate=change.pk + 2)


def test_a_change_outside_the_levers_shows_against_the_last_clean_run(db, settings):
    assert exit_status() == 0
    settings.THRESHOLDS = settings.THRESHOLDS.model_copy(update={"personas": 9})
    assert exit_status() == 1
    assert [exit_status(baseline=0), exit_status()] == [0, 0]


def test_one_run_starts_each_month_and_a_lost_one_says_so(researcher):
    jobs.run_monthly()
    assert not Run.objects.exists()
    unsaved(researcher, created=timezone.now() - timedelta(days=32)).save()
    lost = Run.objects.create(baseline=0, candidate=0, started=timezone.now(), expires=timezone.now())
    for chore in (jobs.run_monthly, jobs.work, jobs.run_monthly):
        chore()
    assert [(run.verdict, run.error) for run in Run.objects.all()] == [("clean", ""), ("", jobs.LOST)]
    assert Run.objects.last() == lost


def test_a_purse_counts_open_calls_at_their_most():
    purse = Purse([], 10, "INSIGHT_BUDGET")
    with purse.reserve("first", 6) as bill:
        with pytest.raises(BudgetError, match="INSIGHT_BUDGET"), purse.reserve("second", 6):
            pass
        bill.yuan = 1
    assert purse.spent == 1


def test_a_bad_case_is_replayed_and_becomes_an_eval_case_that_outlives_its_study(worker, client, pull, researcher):
    def replayed(levers):
        client.post(f"/levers/replay/{case.pk}/", {"levers": levers})
        until(lambda: case.replays.first().finished)
        return case.replays.first().result

    def stored():
        return [list(model.objects.values()) for model in (Task, Step, Checkpoint, Span)]

    task = coded_study(researcher, 60)
    Task.objects.filter(pk=task.pk).update(automatic_gates=["persona_gate"])
    task_resume(task.pk)
    case = feedback_add(at_rest(task), text="Who says that a newcomer could?", channel="web")
    with pytest.raises(InsightError, match="so that the case can fail"):
        eval_case_add(case, user=researcher)
    added = eval_case_add(case, user=researcher, never_says="newcomer")
    pull("term", name="newcomer")
    pull("hint", name="sleeping bag")

    before = stored()
    assert replayed("pinned")["changes"] == []
    old, new = replayed("today")["changes"][0]
    assert "newcomer" in old and "newcomer" not in new
    assert exit_status() == 0
    assert [pair.change for pair in Run.objects.first().comparison.pairs] == ["passing", "better"]
    assert stored() == before

    task.delete()
    assert exit_status() == 2
    assert "Its study was deleted" in client.get(f"/levers/runs/{Run.objects.first().pk}/").text
    lever_undo(added, user=researcher)
    assert exit_status() == 0


def test_a_prompt_is_a_regression_only_if_it_fails_twice(pull, settings, monkeypatch):
    good = {"category": "garden hose", "category_zh": "花园水管", "keywords": ["hose pipe"], "narrower": []}
    monkeypatch.setattr(starting_set(), "cases", {"keywords": KEYWORDS})
    pull("prompt", name="amazon_keywords", text="Name the category's other names.", percent=0)
    with ClaudeStandIn() as claude:
        settings.ENVIRONMENT = Environment.model_validate({"INSIGHT_HOME": settings.HOME} | claude.environment)
        claude.on("amazon_keywords", garbage, times=2)  # an answer, and its repair
        claude.on("amazon_keywords", good, times=2)
        assert exit_status() == 0
        assert ["other names." in call.system for call in claude.asked()] == [True, True, False, True]
        assert exit_status() == 1
    assert Run.objects.first().yuan > 0
