"""Each family of guardrails is broken: the study recovers as it should, and leaves a complete bad case."""

from dataclasses import replace

import pytest
from django.urls import reverse
from pydantic import SecretStr

from agents.edits import Edits, Feedback
from agents.evaluator import Dimension, Evaluation
from agents.llm import Ask, Gateway
from agents.llm.config import Config
from agents.prose.judging import NAMES
from agents.writer import Manuscript
from evaluation.steps import STEPS
from insight.quality.exhibit import exhibit_of
from insight.quality.feedback import feedback_add
from insight.quality.sorting import sort_cases
from insight.studies.rewrites import _record_low_score
from insight.studies.services import study_set_budget
from insight.workflow.engine import advance
from insight.workflow.gateway import model_pins
from insight.workflow.ledger import TaskLedger
from insight.workflow.models import Checkpoint, Status, Task
from insight.workflow.paying import Replies, charge
from insight.workflow.services import task_resume
from tests.agents.prose.models import behave, saying
from tests.insight.studies.staged import coded_study, staged
from tests.insight.waiting import at_rest
from tests.insight.workflow.toy import calls, script
from tests.stand_ins.models import ClaudeStandIn, QwenStandIn
from tools.errors import TransientError


@pytest.fixture
def study(worker, pm):
    """From its joined evidence to the last gate."""

    def run(**thresholds):
        task = coded_study(pm, 60)
        task.input["brief"]["thresholds"] |= {"score": 1} | thresholds
        task.automatic_gates, task.pins = ["persona_gate"], model_pins()
        task.save()
        advance(task.pk)
        return at_rest(task)

    return run


@pytest.fixture
def soup(worker, pm, settings):
    settings.WORKFLOWS, settings.RETRY_SECONDS = {"toy": "tests.insight.workflow.toy.TOY"}, (0, 0, 0)
    calls.clear()
    script.clear()
    return Task.objects.create(workflow_name="toy", title="Soup", owner=pm, automatic_gates=["menu"])


def case_of(task, fault, **which):
    sort_cases()
    case = task.bad_cases.get(**which)
    assert (case.trace_id, case.fault, case.step_row.task) == (task.trace_id, fault, task)
    assert case.reason
    assert case.failed_output
    return case


def test_data_too_thin_gives_a_report_that_says_so_and_one_case(start, few_reviews):
    task = start(few_reviews, gates=["keyword_gate", "persona_gate"])
    assert task.state == "final_review"
    assert not task.steps.filter(retries__gt=0).exists()
    case = case_of(task, "B", source="shortfall")
    assert (case.code, case.pack["agent"]) == ("few-reviews", "S4")
    assert "Too few reviews" in case.reason
    first_screen = task.artifact(Manuscript).markdown.split("Data scope")[0]
    assert "too few reviews" in first_screen
    assert len(exhibit_of(case).texts) > 5


def test_insight_too_thin_goes_on_to_the_gate_with_its_score(study, pm):
    task = study(fused_signals=99, score=5)
    assert (task.state, task.score < 5) == ("final_review", True)
    assert "where a full study has 99" in case_of(task, "B", source="shortfall").reason
    low = case_of(task, "B", source="low_score")
    assert (low.pack["agent"], "Readability" in exhibit_of(low).output) == ("S7", True)

    # People's cases point to the writer too, although a later step handed its report on.
    finding = task.artifact(Manuscript).report.findings[0].id
    feedback_add(task, text="This quote is made up.", channel="web", block_id=finding, user=pm)
    feedback = case_of(task, "A", source="feedback")
    assert feedback.pack["agent"] == "S6"
    assert all(text.quoted for text in exhibit_of(feedback).texts[:3])


def test_evidence_that_cannot_be_traced_stops_the_study_until_it_is_mended(study, monkeypatch, client, researcher):
    def miscited(context, manuscript):
        manuscript.report.quotes()[0].evidence_id = "nobody"
        return check(context, manuscript)

    check = STEPS["writing"].check
    monkeypatch.setitem(STEPS, "writing", STEPS["writing"]._replace(check=miscited))
    task = study()
    assert (task.state, task.latest(Manuscript)) == ("escalated", None)
    case = case_of(task, "A", source="failure")
    assert (case.code, case.pack["agent"]) == ("wrong-quote", "S6")
    page = client.get(reverse("admin:quality_badcase_change", args=[case.pk])).text
    assert "No record has this id." in page
    monkeypatch.undo()
    task_resume(task.pk)
    assert at_rest(task).state == "final_review"
    assert task.steps.filter(name="cross_analysis").count() == 1


def test_a_hallucination_never_reaches_the_report(claude, study):
    claude.on("prose", saying("Success is guaranteed"))
    behave(claude)
    task = study()
    assert task.state == "final_review"
    assert "Success is guaranteed" not in task.artifact(Manuscript).markdown
    case = case_of(task, "A", code="RejectedProseError", step="writing")
    assert "forbidden term" in case.reason
    assert "Success is guaranteed" in case.failed_output
    assert "prose v" in case.prompt_version


def test_wording_that_its_texts_do_not_support_is_a_hallucination_whatever_else_scored_low(pm):
    task = staged(pm, "evaluation", Status.DONE)
    marks = [
        Dimension(name=NAMES[name], score=score, reason=NAMES[name])
        for name, score in (("novelty", 1), ("accuracy", 4))
    ]
    result = Evaluation(dimensions=marks, score=3.5, edits=Edits(), feedback=Feedback(distrusted=["logic.lead"]))
    Checkpoint.objects.create(
        step=task.steps.get(name="evaluation"),
        kind="Evaluation",
        schema_version=Evaluation.schema_version,
        data=result.model_dump_json(),
    )
    _record_low_score(task, result, "Low.")
    assert case_of(task, "A", code="low-accuracy").block_id == "logic.lead"


def test_a_cost_over_the_budget_stops_the_task_until_it_is_raised(soup):
    def buy(run):
        if not (replies := Replies(run.task.pk)).get("leeks"):
            replies.put("leeks", {"bought": True})
            charge(run.task.pk, "market", yuan=30, seconds=1)

    script["shop"] = buy
    study_set_budget(soup.pk, 20)
    advance(soup.pk)
    assert (at_rest(soup).state, calls["shop"]) == ("escalated", 1)
    assert "¥30.00" in case_of(soup, "F").reason
    study_set_budget(soup.pk, 50)
    task_resume(soup.pk)
    assert at_rest(soup).state == "delivered"
    assert (calls["read"], soup.spans.filter(cost__gt=0).count()) == (1, 1)


def test_a_provider_that_the_other_stood_in_for_leaves_a_case(soup):
    def ask(run):
        with QwenStandIn() as qwen, ClaudeStandIn() as claude:
            qwen.on("ping", "Yes.")
            refused = replace(claude.provider, key=SecretStr("revoked"))
            Gateway([refused, qwen.provider], Config(), TaskLedger(run.task.pk)).ask(Ask("ping", str))

    script["shop"] = ask
    advance(soup.pk)
    assert at_rest(soup).state == "delivered"
    assert "Claude" in case_of(soup, "E", code="provider-replaced").reason


def test_a_failure_that_a_retry_cures_leaves_one_case(soup):
    def flaky(run):
        if calls["shop"] < 3:
            raise TransientError("The market is shut.")

    script["shop"] = flaky
    advance(soup.pk)
    assert at_rest(soup).state == "delivered"
    assert "The market is shut." in case_of(soup, "E").failed_output
