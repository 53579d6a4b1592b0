"""The spot check, from the draw to the report."""

import pytest
from django.urls import reverse
from playwright.sync_api import expect

from agents.writer import Manuscript
from insight.accounts.links import sign_in_path
from insight.labels import checks, wording
from insight.labels.models import Correction
from insight.studies.evidence import evidence_by_id
from insight.studies.history import history
from insight.workflow.services import task_resume
from tests import coded
from tests.insight.browsing import assert_accessible
from tests.insight.labels.tents import labels_of, saying, stored
from tests.insight.studies.staged import coded_study
from tests.insight.waiting import at_rest


@pytest.fixture
def task(pm, researcher, client):
    client.force_login(researcher)
    return stored(pm)


def post(client, task, **fields):
    return client.post(reverse("labels:spot-check", args=[task.pk]), fields, follow=True).text


def label(task, user, count):
    """As the engine did, but with no complaint about weight."""
    check, evidence = checks.check_of(task), evidence_by_id(task)
    for at in range(len(check.answers), len(check.answers) + count):
        tags = [f"{m.polarity}:{m.aspect}" for m in evidence[check.drawn[at]].mentions if m.aspect != "Weight"]
        checks.check_answer(task, user, at=at, tags=tags)


def test_the_page_shows_no_code_and_takes_reviews_in_the_order_drawn(client, task):
    assert "greater than or equal to 50" in post(client, task, size=3)
    assert " checked" not in post(client, task, size=50)
    drawn = checks.check_of(task).drawn
    assert drawn != sorted(drawn)

    assert "not the next one" in post(client, task, at=1)
    assert "no such aspect" in post(client, task, at=0, tag="negative:Pegs")
    post(client, task, at=0, tag="negative:Size")
    assert "1 of 50 labelled · 1 skipped" in post(client, task, at=1, skip="")
    post(client, task, at=0, tag="positive:Size")
    assert "Too few reviews" in post(client, task, finish="")
    post(client, task, size=60)

    check = checks.check_of(task)
    assert (check.size, check.labels.opinions, check.labels.skipped) == (50, {drawn[0]: ["positive:Size"]}, [drawn[1]])
    assert [row.tags for row in Correction.objects.filter(replaced=False)] == [["positive:Size"]]


def test_after_sign_off_the_result_stands_beside_the_report(client, task, pm, researcher):
    task.move("delivered")
    post(client, task, size=50)
    label(task, researcher, 50)
    client.force_login(pm)
    address = reverse("labels:spot-check", args=[task.pk])
    assert client.get(address).status_code == client.post(address, {"finish": ""}).status_code == 403

    client.force_login(researcher)
    post(client, task, finish="")
    assert "No spot check is under way" in post(client, task, at=0)
    client.force_login(pm)
    page = post(client, task, apply="")
    assert "only while that waits for its sign-off" in page and "signed off without this spot check" in page
    assert "Recall: it found 100%" in page and "Corrected share" in page
    assert labels_of(task, Manuscript).spot_check is None


def test_labels_teach_the_next_study_which_then_draws_other_reviews(client, task, pm, researcher):
    post(client, task, size=50)
    label(task, researcher, 50)
    first, following = checks.check_of(task), stored(pm)
    assert not labels_of(task).guidance.corrections
    assert [each.whole for each in labels_of(following).guidance.corrections] == [True] * 50

    post(client, following, size=50)
    second = checks.check_of(following)
    assert set(first.labels.opinions) <= set(second.taught) and set(second.taught).isdisjoint(second.drawn)
    assert second.size == 70 - len(second.taught)


def test_every_aspect_has_a_key_of_its_own_while_keys_last():
    aspects = [coded.ASPECTS[0].model_copy(update={"name": f"Size {'x' * n}"}) for n in range(30)] + coded.ASPECTS
    keys = {choice.aspect.name: choice.key for choice in wording.choices(aspects)}

    assert sorted(filter(None, keys.values())) == sorted(wording.KEYS)
    assert (keys["Weight"], keys["Durability"]) == ("w", "d")


def test_by_keyboard_from_the_draw_to_the_report(worker, pm, researcher, live_server, new_page):
    task = coded_study(pm, 80)
    task.automatic_gates = ["persona_gate"]
    task.save()
    task_resume(task.pk)
    at_rest(task)
    page = new_page()
    page.goto(live_server.url + sign_in_path(researcher))
    page.goto(f"{live_server.url}/studies/{task.pk}/spot-check/")

    def keys(*pressed, until):
        expect(page.locator("[autofocus]:focus")).to_have_count(1)
        expect(page.locator(".htmx-settling")).to_have_count(0)
        for key in pressed:
            page.keyboard.press(key)
        expect(page.locator("main")).to_contain_text(until)

    keys("Control+a", "5", "0", "Enter", until="0 of 50 labelled")
    keys("w", "Shift+D", "e", "e", "Enter", until="1 of 50 labelled")
    keys("-", until="1 skipped")
    keys("ArrowLeft", until="You skipped this one")
    assert_accessible(page)
    keys("Enter", until="2 of 50 labelled")
    assert checks.check_of(task).answers == [["negative:Durability", "positive:Weight"], []]
    label(task, researcher, 47)
    page.reload()
    keys("Enter", until="The sample is labelled")
    keys("Enter", until="Precision")

    report = at_rest(task).artifact(Manuscript).report
    assert (task.state, history(task)[0].changes) == ("final_review", ["Added the spot check."])
    assert report.spot_check == checks.check_of(task).labels
    shown = checks.Result.model_validate(checks.check_of(task).result).facts
    shares = [fact for fact in report.facts.values() if fact.corrected and fact.id in shown]
    assert shares and all(fact.value == shown[fact.id].value for fact in shares)

    precisions = [fact for fact in report.facts.values() if fact.measure.method == "precision"]
    precision = max(precisions, key=lambda fact: fact.base)  # that of all opinions
    page.goto(f"{live_server.url}/studies/{task.pk}/report/")
    expect(page.locator("body")).to_contain_text(f"of which the spot check confirmed {precision.value:.0%}")
    review, mention = saying(task, "too heavy")
    page.goto(f"{live_server.url}/studies/{task.pk}/evidence/?fact={precision.id}")
    expect(page.get_by_role("status")).not_to_contain_text("0 of 0")
    page.goto(f"{live_server.url}/studies/{task.pk}/evidence/?record={review.id}")
    page.get_by_role("link", name="Weight · complaint").focus()
    assert page.evaluate("[...CSS.highlights.get('passage')].map(String)") == [mention.within(review)]
    page.keyboard.press("Enter")
    expect(page.get_by_role("button", name="It is praise")).to_be_focused()
    assert_accessible(page)
    keys("Enter", until="Corrected")
    assert Correction.objects.last().tags == ["positive:Weight"]
