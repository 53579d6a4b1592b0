"""The loop between writer and evaluator, and translation on demand, with a stand-in for the model."""

import pytest
from django.urls import reverse

from agents.writer import Manuscript
from insight.studies import reporting
from insight.studies.evidence import study_evidence
from insight.studies.workflow import GATES
from tests.agents.prose.models import behave, honest, judge, saying
from tests.insight.program import REVIEWS, first_rows


@pytest.fixture
def reviews(tmp_path):
    return first_rows(REVIEWS, tmp_path / "reviews.csv", 40)


def test_advice_is_tried_twice_and_the_best_round_is_kept(claude, start, reviews, settings):
    settings.THRESHOLDS = settings.THRESHOLDS.model_copy(update={"score": 2})
    for score, advice in ((1, "Shorter"), (1.5, "Plainer"), (0.5, "Longer")):
        claude.on("judge", judge(score, advice=[("summary", advice)]), times=1)
    claude.on(
        "prose",
        lambda call: (saying(f"Advice was {each[-1].lower()}") if (each := call.data.get("feedback")) else honest)(
            call
        ),
    )
    behave(claude)
    task = start(reviews, gates=GATES[:-1])
    assert task.state == "final_review"
    assert 1 < task.score <= 1.5
    assert "Advice was shorter" in task.artifact(Manuscript).markdown
    assert "Advice was shorter" in task.artifact(reporting.Page).path.read_text()
    assert len(claude.asked("judge")) == 3


def test_wording_that_fails_the_self_check_is_dropped_and_the_report_says_so(claude, start, reviews, monkeypatch):
    monkeypatch.setattr("agents.prose.chapters.mark_origins", lambda report: None)
    behave(claude)
    task = start(reviews, gates=GATES[:-1])
    assert "the wording of the report" in task.artifact(Manuscript).markdown
    assert task.bad_cases.filter(reason__contains="Free wording is marked").exists()


def test_evidence_and_keywords_are_translated_on_demand(claude, start, few_reviews, browser, client):
    behave(claude)
    task = start(few_reviews, gates=GATES[:-1])
    address, record = reverse("translation", args=[task.pk]), study_evidence(task)[0].id
    chinese = {"headers": {"Accept-Language": "zh-hans"}}
    assert address in browser.get(reverse("evidence", args=[task.pk]), **chinese).text
    assert "译文" in browser.post(address, {"record": record}, **chinese).text
    paid = len(claude.asked("translate"))
    assert "译文" in browser.post(address, {"record": record}, **chinese).text
    assert len(claude.asked("translate")) == paid
    assert "electric kettle → 译文" in browser.post(address, **chinese).text
    assert browser.post(address, {"record": "nobody"}).status_code == 404
    assert browser.get(address).status_code == 405
    client.logout()
    assert client.post(address, {"record": record}).status_code == 302
