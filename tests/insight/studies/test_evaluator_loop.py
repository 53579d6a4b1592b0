from dataclasses import replace
from itertools import count

import pytest

from agents.edits import Edits
from evaluation.steps import STEPS, Checked
from insight.memory.knowledge import knowledge_search
from insight.studies.evidence import study_evidence
from insight.studies.workflow import GATES, STUDY
from insight.workflow.models import Task
from insight.workflow.services import task_cancel


@pytest.fixture
def scoring(monkeypatch):
    """The real evaluator, with its score and its advice overruled."""
    real = STEPS["evaluation"].agent

    def overrule(score, advice=Edits):
        def draft(context):
            return real.draft(context).model_copy(update={"score": score, "edits": advice()})

        monkeypatch.setitem(STEPS, "evaluation", Checked(replace(real, draft=draft)))

    return overrule


def test_a_study_has_thirteen_states():
    assert len(STUDY.states) == 13
    assert {stage.state for stage in STUDY.stages} == STUDY.states.keys() - {
        "queued",
        "delivered",
        "escalated",
        "cancelled",
    }


def test_new_advice_gets_two_rewrites_at_most(start, few_reviews, scoring):
    numbers = count()
    scoring(3.0, lambda: Edits(dropped_findings=[f"finding {next(numbers)}"]))
    task = start(few_reviews, gates=GATES)
    packs = [step.pack["edits"]["dropped_findings"] for step in task.steps.filter(name="writing")]
    assert packs == [[], ["finding 0"], ["finding 0", "finding 1"]]
    assert (task.state, task.score, task.bad_cases.filter(source="low_score").count()) == ("delivered", 3.0, 1)
    assert not task.knowledge.exists()


def test_advice_that_changes_nothing_gets_no_rewrite(start, few_reviews, scoring):
    scoring(3.0)
    assert start(few_reviews, gates=GATES).steps.filter(name="writing").count() == 1


def test_a_good_study_enters_the_knowledge_base_only_once_signed_off(start, few_reviews, scoring):
    scoring(4.0)
    unsigned, signed = start(few_reviews, gates=GATES[:-1]), start(few_reviews, gates=GATES)
    assert (unsigned.state, unsigned.knowledge.exists()) == ("final_review", False)
    assert {entry.task for _, entry in knowledge_search("电热水壶", among=Task.objects.all())} == {signed}
    assert knowledge_search("kettle", among=Task.objects.exclude(pk=signed.pk)) == []


def test_evidence_is_shared_between_steps_and_released_when_the_task_rests(start, few_reviews):
    task = start(few_reviews, gates=["keyword_gate"])
    held = study_evidence(task)
    assert study_evidence(task) is held
    task_cancel(task.pk)
    assert study_evidence(task) is not held
    assert study_evidence(task) == held
