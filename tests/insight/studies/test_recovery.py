"""The ways on from an escalation, and what becomes of a study's files."""

import json

import pytest
from django.urls import reverse

from agents.artifacts import Problem
from evaluation.steps import STEPS
from insight.studies.models import brief_of
from insight.studies.workflow import GATES
from insight.workflow.models import Status
from insight.workflow.progress import shortfalls
from tests.insight.studies.forms import Filled, decide, page_of
from tests.insight.studies.staged import staged
from tests.insight.studies.test_live import services  # noqa: F401
from tests.insight.waiting import at_rest


def go_on(browser, task, limitation, **changes):
    failure = task.current_steps.get(status=Status.FAILED).pk
    given = {"failure": failure, "limitation": limitation} | changes
    return browser.post(reverse("continue", args=[task.pk]), given, follow=True).text


def edit(browser, task, **changes):
    address = reverse("edit-input", args=[task.pk])
    response = browser.post(address, Filled(browser.get(address)).values | changes)
    at_rest(task)
    return response


def test_a_study_goes_on_without_a_source_that_failed(services, start, browser, few_reviews):  # noqa: F811
    services.canopy.fail("", 401)
    task = start(few_reviews)
    assert "goes on without Canopy" in page_of(browser, task).text
    assert "State the limitation" in go_on(browser, task, "  ")
    assert "another reason" in go_on(browser, task, "Late.", failure="0")
    go_on(browser, task, "No product\nsearch was made.")
    assert at_rest(task).state == "keyword_review"
    assert (task.input["limitations"], task.input["services"]) == (["No product search was made."], ["Apify", "TikHub"])
    assert "Continued with a limitation" in page_of(browser, task).text


def test_a_waived_check_becomes_a_warning_and_the_report_states_the_limitation(
    start, browser, few_reviews, monkeypatch
):
    defect = Problem(check="C2", code="platform-uncovered", message="There is no search term for x.")
    monkeypatch.setitem(STEPS, "social_keywords", STEPS["social_keywords"]._replace(check=lambda *given: [defect]))
    task = start(few_reviews, gates=GATES)
    assert "Check C2 failed.</strong> There is no search term for x." in page_of(browser, task).text
    go_on(browser, task, "X was not searched for 2 {reasons} <b>.")
    assert at_rest(task).state == "delivered"
    report = json.loads(browser.get(reverse("export", args=[task.pk, "report.json"])).getvalue())
    assert any("X was not searched for 2 {reasons} <b>." in limitation for limitation in report["limitations"])
    assert defect.message in shortfalls(task)


@pytest.mark.parametrize(("step", "check"), [("cross_analysis", "C5"), ("writing", "C6"), ("evaluation", None)])
def test_no_limitation_excuses_a_failed_audit(browser, pm, step, check):
    problems = [Problem(check=check, code="wrong-number", message="12, not 21").model_dump()] if check else []
    task = staged(pm, step, Status.FAILED, {"problems": problems}, services=["Apify"])
    assert "Not for this failure" in page_of(browser, task).text
    assert "cannot make up for" in go_on(browser, task, "Never mind.")
    task.refresh_from_db()
    assert (task.state, task.input.get("limitations")) == ("escalated", None)


def test_an_edited_window_starts_the_study_again(start, browser, few_reviews):
    task = start(few_reviews, since="2099-01-01")
    assert task.state == "escalated"
    assert "is not an ASIN" in edit(browser, task, own_asin="nonsense").text
    edit(browser, task, since="", category="steel kettle")
    assert (task.state, task.title, brief_of(task).since) == ("keyword_review", "steel kettle", None)


def test_a_raised_budget_goes_on_where_the_study_stopped(services, start, browser, few_reviews):  # noqa: F811
    task = start(few_reviews)
    task.input["budget"] = 0.001
    task.save(update_fields=["input"])
    services.apify.fail("", 402)
    decide(browser, task, depth="quick")
    assert task.state == "escalated"
    edit(browser, task, budget="50", category="ignored, since the scope was decided")
    assert (task.input["budget"], brief_of(task).category) == (50, "electric kettle")
    assert task.steps.filter(name="intake").count() == 1
