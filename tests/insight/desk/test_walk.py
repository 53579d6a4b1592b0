"""The desk in Chromium."""

from playwright.sync_api import expect

from insight.accounts.links import sign_in_path
from insight.workflow.gateway import model_pins
from tests.insight.accounts.test_walk import follow, look
from tests.insight.browsing import press

REPLY = "Hikers mind it <b>most</b>: cut the weight for them."


def say(page, message):
    page.get_by_label("Your question").fill(message)
    page.keyboard.press("Enter")
    return page.locator(".turn", has_text=message).last


def test_a_question_a_clarification_a_hand_over_an_edit_and_its_reuse(
    live_server, new_page, study_of, mei, ravi, claude
):
    tents, stoves = study_of(mei), study_of(mei, "stove", pins=model_pins())
    asker, researcher = (new_page(viewport={"width": 390, "height": 700}) for _ in range(2))
    asker.goto(live_server.url + sign_in_path(mei))
    follow(asker, "Ask")
    expect(asker.get_by_role("button", name="Who complains most about weight?")).to_be_visible()
    say(asker, "How many complain about weight?").get_by_role("button", name="Tent").click()
    expect(asker.locator(".turn").last).to_contain_text("of 400 reviews")
    look(asker, "desk")
    figure = asker.locator(".turn a[href*='/facts/']").first.get_attribute("href")
    assert "<mark>It is too heavy" in asker.request.get(live_server.url + figure).text()
    expect(say(asker, "I want to talk to a researcher")).to_contain_text("I have passed this to a researcher")

    researcher.goto(live_server.url + sign_in_path(ravi))
    researcher.goto(f"{live_server.url}/ask/handovers/")
    follow(researcher, "How many complain about weight?")
    assert "of 400 reviews" in researcher.get_by_label("Your reply").input_value()
    researcher.get_by_label("Your reply").fill(REPLY)
    researcher.get_by_label("Approve it").check()
    look(researcher, "handover")
    press(researcher, "Send the reply")
    expect(researcher.get_by_text("Approved")).to_be_visible()

    asker.reload()
    expect(asker.get_by_role("status").filter(has_text="has answered")).to_contain_text(REPLY)
    expect(say(asker, "What share complain about the weight?")).to_contain_text(REPLY)
    assert tents.handovers.get().reuses.count() == 1

    claude.on("desk", {"text": "Zippers need work. {s1}", "answered": True})
    expect(say(asker, "Stoves: how many complain about durability?")).to_contain_text("Zippers need work.")
    assert stoves.turns.get().ledger.spans.filter(kind="model").count() == 2
