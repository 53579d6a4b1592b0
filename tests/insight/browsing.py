"""Chromium, watched for what no page may do: log an error, break its policy, ask another host, or fail axe."""

import shutil
from contextlib import contextmanager
from urllib.parse import urlsplit

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
# Not Playwright's routing, which would turn the browser's cache off.
CUT_OFF = ["--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1"]
LEAN = ["--disable-gpu", "--disable-software-rasterizer", "--disable-site-isolation-trials"]
BROWSERS = ["chromium-headless-shell", "chromium", "chromium-browser"]  # the lightest first
LOCAL = (None, "127.0.0.1", "localhost")
PATIENCE = 120_000  # milliseconds
# Chromium logs most violations by itself, but not an `eval` whose error the page catches.
VIOLATIONS = """addEventListener("securitypolicyviolation", (event) =>
    console.error(`policy violation: ${event.effectiveDirective} ${event.blockedURI} on ${event.documentURI}`))"""


def launched(playwright):
    chromium = next(filter(None, map(shutil.which, BROWSERS)), None) or pytest.skip("Chromium is not installed")
    return playwright.chromium.launch(executable_path=chromium, args=[*QUIET, *CUT_OFF, *LEAN])


@contextmanager
def watched_browser():
    """Yields a function that opens a page with cookies of its own. `page.faults` must be empty at the end."""
    faults = []
    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright:
        browser = launched(playwright)
        yield lambda **options: _watched(browser.new_context(**options), faults)
    assert not faults


def _watched(context, faults):
    def note(request):
        if urlsplit(request.url).hostname not in LOCAL:
            faults.append(f"outside request: {request.url}")

    context.set_default_timeout(PATIENCE)
    context.on("request", note)
    context.add_init_script(VIOLATIONS)
    context.on("console", lambda message: message.type == "error" and faults.append(message.text))
    context.on("weberror", lambda error: faults.append(str(error.error)))
    page = context.new_page()
    page.faults = faults
    return page


def assert_accessible(page):
    """No serious finding of axe, and nothing wider than the window."""
    violations = Axe().run(page, options={"resultTypes": ["violations"], "iframes": False}).response["violations"]
    serious = [each for each in violations if each["impact"] in ("serious", "critical")]
    assert not [(each["id"], node["html"]) for each in serious for node in each["nodes"]]
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()
