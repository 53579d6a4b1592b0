"""The whole quality loop in Chromium: a reader's feedback ends in a study without the fault."""

import re

import pytest
from playwright.sync_api import expect

from insight.accounts.links import sign_in_path
from insight.quality.models import BadCase, Ticket
from insight.workflow.models import Task
from tests.insight.accounts.test_walk import follow, look
from tests.insight.browsing import press
from tests.insight.program import REVIEWS, first_rows
from tests.insight.waiting import until

CLAIM = "newcomer"


def study(page, reviews):
    """Leaves the page at the delivered report."""
    page.goto("/")
    page.get_by_role("link", name=re.compile("Start your first study|New study")).first.click()
    page.get_by_label("Category").fill("electric kettle")
    page.get_by_label("Reviews", exact=True).set_input_files(reviews)
    expect(page.get_by_text("Text ← text")).to_be_visible()
    page.get_by_text("More options").click()
    for gate in page.get_by_role("group", name="Approve without asking me").get_by_role("checkbox").all():
        gate.check()
    press(page, "Start the study")
    page.wait_for_url(re.compile("/studies/[0-9a-f]{12}/"))
    task = Task.objects.first()
    page.goto("about:blank")  # the task's page would be drawn again at each step
    until(Task.objects.filter(pk=task.pk, state="delivered").exists)
    page.goto(f"/studies/{task.pk}/report/")
    expect(page.get_by_role("heading", name="Summary")).to_be_visible()
    return task


def send_feedback(page):
    with page.expect_popup() as opened:
        page.get_by_role("link", name="Feedback on this part").first.click()
    opened.value.get_by_label("What is wrong").fill("This is made up: no review says anything about a newcomer.")
    press(opened.value, "Send feedback")
    expect(opened.value.get_by_role("heading", name="Thank you")).to_be_visible()


def open_a_ticket(page):
    page.goto("/quality/")
    press(page, "Group them now")
    page.get_by_role("link", name="This is made up").first.click()
    expect(page.get_by_label("Class")).to_have_value("A")
    page.goto("/admin/quality/faultgroup/?source__exact=feedback")
    page.locator(".action-select").check()
    page.get_by_label("Action:").select_option(label="Open a ticket")
    press(page, "Go")
    expect(page.get_by_text("Tickets open: 1.")).to_be_visible()


def forbid_the_claim(page):
    page.goto("/quality/")
    page.get_by_role("link", name="Add a guardrail").click()
    page.get_by_label("Word or phrase").fill(CLAIM)
    press(page, "Put in force")
    expect(page.get_by_text("is in force for new tasks")).to_be_visible()


def replay_and_keep(page, case):
    page.goto(f"/admin/quality/badcase/{case.pk}/change/")
    follow(page, "Replay the step")
    press(page, "Replay with today's levers")
    expect(page.locator("del").first).to_contain_text(CLAIM)
    look(page, "replay")
    follow(page, "Make it an eval case")
    page.get_by_label("What must hold").fill("No claim about newcomers")
    page.get_by_label("It must not say").fill(CLAIM)
    press(page, "Put in force")
    look(page, "levers")


def run_the_eval_set(page):
    follow(page, "Test for regressions")
    press(page, "Run the eval set")
    expect(page.get_by_role("listitem").filter(has_text="No claim about newcomers")).to_contain_text("Fixed")
    expect(page.get_by_text("No regression")).to_be_visible()
    look(page, "run")


@pytest.mark.filterwarnings("ignore:StreamingHttpResponse")  # the test server is not ASGI
def test_feedback_becomes_a_lever_and_the_next_study_is_free_of_the_fault(
    live_server, worker, researcher, new_page, quick_set, tmp_path
):
    reviews = first_rows(REVIEWS, tmp_path / "reviews.csv", 50)
    page = new_page(base_url=live_server.url)
    page.goto(sign_in_path(researcher))
    first = study(page, reviews)
    expect(page.locator("body")).to_contain_text(CLAIM)

    send_feedback(page)
    open_a_ticket(page)
    forbid_the_claim(page)
    replay_and_keep(page, BadCase.objects.get(source="feedback", trace_id=first.trace_id))
    run_the_eval_set(page)
    assert [change.kind for change in Ticket.objects.get().changes.all()] == ["term", "case"]

    study(page, reviews)
    expect(page.locator("body")).to_contain_text("Statements withheld")
    assert CLAIM not in page.content()
    assert CLAIM in page.request.get(f"/studies/{first.pk}/report/").text()
