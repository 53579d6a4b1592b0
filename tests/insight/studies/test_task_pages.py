"""The list of studies, and a study's own page."""

import re

import pytest
from django.db import connection
from django.template.loader import render_to_string
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import translation

from insight.accounts.models import Role, User
from insight.studies.forms.gates import GateForm
from insight.studies.outline import outline
from insight.tracing.models import Span
from insight.workflow.models import Decision, Status
from tests.insight.studies.forms import page_of
from tests.insight.studies.staged import many, staged, unsaved
from tools.report.sentences import say


def listed(browser, **asked):
    return [row["task"].title for row in browser.get("/", asked).context["rows"]]


def queries(browser, address):
    with CaptureQueriesContext(connection) as made:
        assert browser.get(address).status_code == 200
    return len(made)


def test_a_chinese_page_lists_and_finds_a_study_by_its_chinese_name(browser, pm):
    task = unsaved(pm, "kettle")
    task.input["brief"]["category_zh"] = "水壶"
    task.save()
    with translation.override("en"):  # a request leaves its language active
        assert ">水壶</a>" in browser.get("/", {"q": "水壶"}, headers={"Accept-Language": "zh-CN"}).text


def test_a_gate_says_that_nothing_read_the_reason_of_a_rejection(pm):
    task = staged(pm, "persona_gate", Status.WAITING)
    assert not GateForm(task).reason_unread()
    Decision.objects.create(step=task.steps.get(name="keyword_gate"), user=pm, approved=False, reason="Too broad")
    assert "no language model to read the reason, so" in render_to_string(
        "studies/gates/gate.html", {"task": task, "form": GateForm(task)}
    )
    task.pins["providers"] = ["claude"]
    assert not GateForm(task).reason_unread()


def test_what_waits_for_you_comes_first(pm, client):
    researcher = User.objects.create(username="researcher", role=Role.RESEARCHER)
    staged(pm, "intake", Status.FAILED, title="stopped")
    staged(pm, "persona_gate", Status.WAITING, title="at a gate")
    staged(pm, "writing", title="working")
    client.force_login(pm)
    assert listed(client) == ["at a gate", "stopped", "working"]
    client.force_login(researcher)
    assert listed(client) == ["stopped", "working", "at a gate"]


@pytest.mark.parametrize(
    ("asked", "found"),
    [
        ({"q": "DRYER hair"}, ["hair dryer"]),
        ({"q": "100%"}, []),
        ({"q": "\0"}, []),
        ({"state": "working"}, ["hair dryer"]),
        ({"state": "delivered", "marketplace": "JP"}, ["电动牙刷"]),
        ({"state": "delivered", "marketplace": "US"}, []),
        ({"state": "no such"}, []),
        ({"page": "last but one"}, ["电动牙刷", "hair dryer"]),
    ],
)
def test_the_address_holds_the_search_and_filters(browser, pm, asked, found):
    staged(pm, "writing", title="hair dryer")
    unsaved(pm, "电动牙刷", "JP", state="delivered").save()
    unsaved(User.objects.create(username="other"), "hair dryer of another").save()
    assert listed(browser, **asked) == found


def test_paging_keeps_the_filters_and_a_row_shows_its_cost(browser, pm):
    many([pm], 60)
    page = browser.get("/", {"state": "delivered"}).text
    assert 'href="?state=delivered&amp;page=2"' in page
    assert "¥0.75" in page
    assert "3.6<span" in page


def test_queries_do_not_grow_with_studies(browser, pm):
    many([pm], 2)
    few = queries(browser, "/")
    many([pm], 100)
    assert queries(browser, "/") == few


@pytest.mark.parametrize("status", [Status.RUNNING, Status.FAILED])
def test_queries_do_not_grow_with_decisions_and_calls(browser, pm, status):
    task = staged(pm, "writing", status)
    few = queries(browser, address := reverse("task", args=[task.pk]))
    for number in range(10):
        step = task.steps.create(name="keyword_gate", position=3, superseded=True)
        user = User.objects.create(username=f"user {number}")
        Decision.objects.create(step=step, user=user, approved=False, reason="Too broad")
        Span.objects.create(task=task, kind="model", name="call", cost=1)
    assert queries(browser, address) == few


def test_the_nine_steps_hold_every_step_of_the_engine(pm):
    entries = outline(staged(pm, "review_coding"))
    assert [entry.number for entry in entries if entry.number] == list(range(1, 10))
    assert all(entry.lines for entry in entries)
    assert [entry.status for entry in entries] == ["done"] * 5 + ["running"] + ["pending"] * 6


@pytest.mark.parametrize(
    ("step", "done", "total", "asking", "shown"),
    [
        ("review_coding", 3200, 9045, False, "3,200 of 9,045 reviews"),
        ("review_coding", 2, 5, False, "Learning the aspects: stage 2 of 5"),
        ("review_coding", 3, 40, True, "3 of 40 model calls"),
        ("review_coding", 40, 40, False, "Analyse reviews"),
        ("social_collection", 10, 500, True, "10 of 500 posts"),
        ("review_collection", 1, 8, False, "1 of 8 products"),
    ],
)
def test_a_count_says_what_it_counts(pm, step, done, total, asking, shown):
    task = staged(pm, step, step={"done": done, "total": total})
    Span.objects.create(task=task, kind="model", name="call", seconds=None if asking else 1)
    assert [text for entry in outline(task) for text in entry.activities] == [shown]


def test_the_log_says_who_decided_what_but_not_to_a_reader(browser, pm):
    task = staged(pm, "writing")
    gate, added = task.steps.get(name="keyword_gate"), say("Added {word}", word="urn").model_dump(mode="json")
    Decision.objects.create(step=gate, user=pm, approved=True, reason="No <b>pots</b>", changes={"summary": [added]})
    Decision.objects.create(step=task.steps.get(name="export_gate"), approved=True)
    log = re.search(r'class="log">(.*?)</section>', page_of(browser, task).text, re.DOTALL)[1]
    assert all(text in log for text in ("Confirm the scope", "pm ·", "just now", "No &lt;b&gt;pots", "urn"))
    assert "Automatic" not in log

    type(task).objects.update(state="delivered")
    task.readers.add(reader := User.objects.create(username="reader", role=Role.BUSINESS_OWNER))
    browser.force_login(reader)
    assert not any(text in page_of(browser, task).text for text in ("pots", "Spent", "Rerun on"))


def test_errors_have_pages_of_their_own(client, transactional_db):
    assert "Something went wrong" in render_to_string("500.html")  # as Django does it: with no request
    assert "The form has expired" in Client(enforce_csrf_checks=True).post(reverse("sign-in")).text
    client.force_login(User.objects.create(username="reader", role=Role.BUSINESS_OWNER))
    assert "Your role cannot do this" in client.get(reverse("new-study")).text
