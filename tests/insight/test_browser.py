"""A PM's paths, in Chromium against `insight serve`."""

import json
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.insight.browsing import assert_accessible, press
from tests.insight.program import POSTS, REVIEWS, Program

PHONE = {"width": 390, "height": 800}
A_PM = """
from insight.accounts.models import User
from insight.accounts.links import sign_in_path
print(sign_in_path(User.objects.create(username="mei")))
"""


@pytest.fixture
def page(new_page, new_home):
    insight = Program(new_home())
    with insight.serving() as link:
        page = new_page()
        page.goto(link.split("/sign-in/")[0] + insight.succeeds("shell", "-v0", "-c", A_PM).stdout.strip())
        yield page
        page.close()


def follow(page, name):
    page.get_by_role("link", name=name, exact=True).click()


def sees(page, heading):
    expect(page.get_by_role("heading", name=heading)).to_be_visible()
    assert_accessible(page)


def start_study(page):
    sees(page, "No studies yet")
    page.keyboard.press("Tab")
    expect(page.get_by_role("link", name="Skip to the content")).to_be_focused()
    follow(page, "Start your first study")
    page.get_by_label("Category").fill("electric kettle")
    page.get_by_label("Reviews", exact=True).set_input_files(REVIEWS)
    expect(page.get_by_text("Text ← text")).to_be_visible()
    page.get_by_label("Social posts").set_input_files(POSTS)
    expect(page.get_by_text(POSTS.name)).to_be_visible()
    page.get_by_text("More options").click()
    page.get_by_label("Evidence until").fill("2001-01-01")
    page.get_by_label("Send the report to").fill("ann")
    press(page, "Start the study")
    expect(page.get_by_label("Send the report to")).to_be_focused()
    sees(page, "New study")
    page.get_by_label("Send the report to").fill("ann@example.com")
    press(page, "Start the study")


def widen_the_window(page):
    sees(page, "The study has stopped")
    follow(page, "Edit the input or budget")
    sees(page, "Edit the input or budget")
    page.get_by_label("Evidence until").fill("")
    press(page, "Save and go on")


def find_it_in_the_list(page):
    expect(page.get_by_role("button", name="Confirm the scope")).to_be_visible()
    follow(page, "Studies")
    page.get_by_label("Search studies").fill("teapot")
    expect(page.get_by_text("No study matches")).to_be_visible()
    expect(page).to_have_url(re.compile("q=teapot"))
    page.get_by_label("Search studies").fill("kettle")
    sees(page, "Waiting for you")
    follow(page, "Electric kettle")


def pass_the_gates(page):
    page.get_by_label("Tovrane Glass").uncheck()
    with page.expect_response(re.compile("/progress/$")):
        press(page, "Confirm the scope")

    page.get_by_label("Name", exact=True).first.fill("Tea <b>drinkers</b> in a hurry")
    press(page, "Confirm and write the report")

    page.get_by_text("Send it back instead").click()
    page.get_by_label("What is wrong?").fill("We cannot act on the first finding.")
    page.get_by_text("Drop a finding or hide an aspect").click()
    finding = page.get_by_role("group", name="Drop these findings").get_by_role("checkbox").first
    dropped = finding.get_attribute("value")
    finding.check()
    press(page, "Send back")
    expect(page.get_by_role("region", name="Decisions")).to_contain_text("We cannot act on the first finding.")
    press(page, "Sign off")
    return dropped


def read_the_report(page, dropped):
    sees(page, "The report is signed off")
    with page.expect_download() as download:
        follow(page, "report.json")
    report = json.loads(Path(download.value.path()).read_text())
    assert dropped not in [finding["id"] for finding in report["findings"]]
    assert "About a product that was left out" in json.dumps(report)
    follow(page, "Open the report")
    expect(page.get_by_text("Tea <b>drinkers</b> in a hurry").locator("visible=true").first).to_be_visible()
    page.go_back()


def rerun_and_cancel(page):
    page.set_viewport_size(PHONE)
    follow(page, "Rerun on newer data")
    expect(page.get_by_label("Send the report to")).to_have_value("ann@example.com")
    page.get_by_label("Reviews", exact=True).set_input_files(REVIEWS)
    expect(page.get_by_text("Text ← text")).to_be_visible()
    press(page, "Start the study")
    expect(page.get_by_role("button", name="Confirm the scope")).to_be_visible()
    page.get_by_text("Cancel the study").click()
    press(page, "Yes, cancel it for good")
    sees(page, "This study was cancelled")
    follow(page, "Studies")
    press(page, "简体中文")
    expect(page.locator("html")).to_have_attribute("lang", "zh-hans")
    assert_accessible(page)


def test_a_pm_goes_from_an_empty_list_to_a_report_and_its_rerun(page):
    start_study(page)
    widen_the_window(page)
    find_it_in_the_list(page)
    read_the_report(page, dropped=pass_the_gates(page))
    rerun_and_cancel(page)
