"""The page in a real browser, opened from a file."""

import base64
import gzip
import json
import re

import pytest

from insight.reports.drawer import packed_drawer
from insight.reports.page import render_html
from tests.insight.browsing import launched
from tests.tools.report.specimen import COMPLAINT, HOSTILE, specimen
from tools.report.figures import Figures

EXPLORER = "https://insight.example/studies/abc/evidence/"


@pytest.fixture(scope="module")
def chromium():
    playwright = pytest.importorskip("playwright.sync_api")
    with playwright.sync_playwright() as driver:
        yield launched(driver)


@pytest.fixture
def opened(chromium, tmp_path):
    """Opens a report, and fails if the page logs an error or asks for anything."""
    page, faults = chromium.new_page(offline=True), []
    page.set_default_timeout(10_000)
    page.on("request", lambda request: request.url.startswith("file:") or faults.append(request.url))
    page.on("console", lambda message: faults.append(message.text))
    page.on("pageerror", lambda error: faults.append(error))

    def open_report(report, evidence, explorer_url=None, width=1440):
        (tmp_path / "report.html").write_bytes(render_html(report, evidence, "en", explorer_url).encode())
        page.set_viewport_size({"width": width, "height": 900})
        page.goto((tmp_path / "report.html").as_uri())
        return page

    yield open_report
    page.close()
    assert faults == []


def drawer_of(page):
    drawer = page.locator("#drawer[open]")
    drawer.wait_for()
    return drawer


def point_at_first_bar(page):
    page.locator("#bars").scroll_into_view_if_needed()
    box = page.locator("#bars .point path").first.bounding_box()
    page.mouse.move(box["x"] + 10, box["y"] + box["height"] / 2)
    page.locator(".hovertext").wait_for()


def test_a_figure_a_citation_and_a_bar_each_open_their_texts(opened):
    page = opened(*specimen(), EXPLORER)

    page.locator("#lead .figure").press("Enter")
    drawer = drawer_of(page)
    assert drawer.locator(".basis").inner_text() == "10 of 40 reviews · 95% interval 20–30%"
    assert drawer.locator("mark").all_inner_texts() == [COMPLAINT] * 6
    assert drawer.locator(".sample a").get_attribute("href") == f"{EXPLORER}?fact=lid"
    page.keyboard.press("Escape")

    page.locator(".citation").last.click()
    assert drawer_of(page).locator("code").all_inner_texts() == ["r0004"]
    page.locator("#drawer .close").click()

    point_at_first_bar(page)
    page.mouse.down()
    page.mouse.up()
    assert drawer_of(page).locator("h2").inner_text() == "25%"


def test_users_text_stays_text(opened):
    page = opened(*specimen(HOSTILE, HOSTILE), "/studies/abc/evidence/")

    point_at_first_bar(page)
    assert HOSTILE in page.locator(".hovertext").text_content()
    page.locator("#lead .figure").click()
    assert drawer_of(page).locator("mark").first.text_content() == HOSTILE
    assert page.locator("img").count() == 0
    links = page.locator("a:visible").evaluate_all("links => links.map(link => link.getAttribute('href'))")
    assert [link for link in links if not link.startswith(("#", "https://example.org/reviews/"))] == []


def test_it_fits_a_phone_and_draws_its_last_charts_for_printing(opened):
    page = opened(*specimen(name="A" * 120), width=390)

    assert page.evaluate("document.documentElement.scrollWidth") == 390
    assert page.locator("#lines svg").count() == 0
    page.evaluate("addEventListener('beforeprint', () => drawn = document.querySelectorAll('.cartesianlayer').length)")
    assert page.pdf().startswith(b"%PDF")
    assert page.evaluate("drawn") == 4


def test_the_drawer_stores_each_text_once_and_sheds_examples_to_fit():
    report, evidence = specimen(COMPLAINT + " It leaks." * 500)

    def unpacked(room):
        packed = packed_drawer(report, evidence, Figures("en"), room)
        return len(packed), json.loads(gzip.decompress(base64.b64decode(packed)))

    size, whole = unpacked(10**6)
    assert len(whole["facts"]["lid"]["examples"]) == 6
    assert sum("three minutes" in text for text in whole["texts"]) == 1
    assert len(whole["texts"][whole["facts"]["lid"]["examples"][0]["text"][0]]) <= 452
    assert len(unpacked(size - 1)[1]["facts"]["lid"]["examples"]) == 4


def test_the_same_report_gives_the_same_page():
    page = render_html(*specimen(), "zh")
    assert page == render_html(*specimen(), "zh")
    assert re.search(r'<html lang="zh-hans">.*Content-Security-Policy', page[:400], re.DOTALL)
