"""Studies from a category's name alone, against loopback stand-ins for the paid services."""

import json
from functools import partial

import pytest
from django.urls import reverse

from agents.artifacts import Scope
from insight.environment import Environment
from insight.studies import live
from insight.studies.evidence import study_evidence
from insight.studies.sources import SOURCES
from insight.studies.workflow import GATES
from insight.workflow.models import Checkpoint, PaidReply
from insight.workflow.paying import SharedLimiter
from insight.workflow.progress import errors, shortfalls
from insight.workflow.services import open_gate, task_resume
from tests.insight.studies.archived import archive_folder
from tests.insight.studies.forms import decide, page_of
from tests.insight.waiting import at_rest
from tests.stand_ins import kettles
from tests.stand_ins.services import stand_ins
from tools.sources.tikhub import platforms


@pytest.fixture
def services(settings, monkeypatch):
    with stand_ins() as services:
        given = {"INSIGHT_HOME": settings.HOME}
        for name, source in SOURCES.items():
            variable = source.variable
            service = getattr(services, name.lower())
            given |= {variable: service.key, f"{name.upper()}_BASE_URL": service.url}
        settings.ENVIRONMENT = Environment.model_validate(given)
        monkeypatch.setattr(live, "Connection", partial(live.Connection, sleep=lambda seconds: None))
        local = partial(platforms, caption_origins=[services.tikhub.url])
        monkeypatch.setitem(SOURCES, "TikHub", SOURCES["TikHub"]._replace(adapted=local))
        monkeypatch.setattr(SharedLimiter, "wait", SharedLimiter.reserve)
        yield services


def rows_add_up(task):
    scope = task.artifact(Scope)
    return sum(s.rows for s in scope.sources) == len(study_evidence(task)) + sum(r.count for r in scope.removals)


def test_a_study_outlasts_every_fault_and_pays_for_nothing_twice(services, start, browser):
    services.canopy.fail("search", 429, times=1, retry_after="1")
    services.apify.cut_short("B0KETTLE01")
    services.tikhub.hide_error("instagram", times=99)
    services.tikhub.repeat_cursor("reddit")
    services.tikhub.take_down("twitter")
    services.apify.fail("items", 402)

    task = start(gates=["persona_gate", "final_gate"])
    assert (services.apify.requests, services.tikhub.requests) == ([], [])
    assert "Standard · about ¥" in page_of(browser, task).text
    decide(browser, task, depth="quick")

    assert task.state == "escalated"
    assert "Top up" in errors(task)[0]
    services.apify.mend()
    task_resume(task.pk)
    assert at_rest(task).state == "delivered", errors(task)

    started = [json.dumps(call.body) for call in services.apify.requests if call.method == "POST"]
    assert len(started) == len(set(started)) == len(kettles.PRODUCTS)
    report = (archive_folder(task) / "report.md").read_text()
    for gap in ("X could not be read", "Instagram could not be read", "B0KETTLE01", "reviews wanted"):
        assert gap in report
    assert {record.platform for record in study_evidence(task)} == {"amazon", "reddit", "youtube", "tiktok"}
    assert rows_add_up(task)
    assert task.spans.filter(kind="service", cost__gt=0).exists()
    stored = [
        *PaidReply.objects.values_list("body"),
        *Checkpoint.objects.values_list("data"),
        *task.steps.values_list("pack"),
    ]
    assert kettles.AUTHOR not in str(stored)
    assert services.apify.key not in str(stored)


def test_a_short_collection_pauses_for_exports_and_counts_their_repeats_once(services, start, browser, tmp_path):
    services.apify.cut_short(to=3)
    task = start(gates=["keyword_gate"], platforms=["reddit"], depth="quick")
    assert open_gate(task).name == "export_gate"
    assert "B0KETTLE02" in page_of(browser, task).text
    paid = len(services.apify.requests)

    bought = [
        row
        for body in PaidReply.objects.values_list("body", flat=True)
        for row in json.loads(body)["reading"].get("reviews", [])
    ]
    again = next(row for row in bought if row["product_id"] == "B0KETTLE02")
    rows = [again, again | {"id": "RMADEUP000001", "text": "The handle came loose in the second week."}]
    (file := tmp_path / "by-hand.json").write_text(json.dumps(rows))
    with file.open("rb") as upload:
        browser.post(reverse("add-files", args=[task.pk]), {"review": upload})

    assert at_rest(task).state == "persona_review", errors(task)
    texts = [record.text for record in study_evidence(task)]
    assert [texts.count(row["text"]) for row in rows] == [1, 1]
    assert len(services.apify.requests) == paid
    assert rows_add_up(task)


def test_with_no_reviews_at_all_the_study_goes_on_with_posts(services, start):
    services.apify.fail("", 404)
    task = start(gates=GATES, platforms=["reddit"], depth="quick")
    assert task.state == "delivered", errors(task)
    assert {record.kind for record in study_evidence(task)} == {"post"}
    assert "Too few reviews: 0, where a full study has 50." in shortfalls(task)


def test_a_bad_key_is_not_retried(services, start):
    services.canopy.fail("", 401)
    assert "CANOPY_API_KEY" in errors(start())[0]
    assert len(services.canopy.requests) == 1


def test_a_study_stops_at_its_budget(services, start, settings):
    settings.ENVIRONMENT.budget = 0.01
    assert "INSIGHT_BUDGET" in errors(start())[0]
    assert len(services.canopy.requests) == 1


def test_the_depth_none_pays_for_nothing(services, start, few_reviews):
    assert start(few_reviews, gates=["keyword_gate"], depth="none").state == "persona_review"
    assert services.canopy.requests + services.apify.requests + services.tikhub.requests == []


def test_limiters_of_different_workers_take_turns(transactional_db):
    turns = [SharedLimiter().reserve("route", per_second=0.01) for _ in range(3)]
    assert [round(turn - turns[0]) for turn in turns] == [0, 100, 200]
