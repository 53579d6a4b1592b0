"""Tests run embedded, in a home of their own, and with no key to any live service."""

import atexit
import gc
import os
import shutil
import signal
import socket
import tempfile

import django
import pytest


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="fail a test that would be skipped")


def pytest_collection_modifyitems(items):
    """Files with a browser or a whole study go first, so that no worker is left with one while the other idles."""
    slow = {item.path for item in items if {"new_page", "finished"} & set(item.fixturenames)}
    items.sort(key=lambda item: item.path not in slow)


def pytest_collection_finish():
    gc.freeze()  # as the command does: the engine collects garbage whenever a study rests


def isolate():
    for name in list(os.environ):
        own = name.startswith("INSIGHT_") and not name.startswith("INSIGHT_MODEL")
        if (
            own
            or name in ("DATABASE_URL", "REDIS_URL")
            or name.endswith(("_API_KEY", "_BASE_URL"))
            or name == "APIFY_TOKEN"
        ):
            del os.environ[name]
    # A shell starts background jobs with Ctrl-C ignored, and the commands under test would inherit that.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    nowhere = socket.socket()  # ours, and never listening: a key that a test sets leads here unless it says otherwise
    nowhere.bind(("127.0.0.1", 0))
    atexit.register(nowhere.close)
    for name in ("ANTHROPIC_BASE_URL", "DASHSCOPE_BASE_URL"):
        os.environ[name] = f"http://127.0.0.1:{nowhere.getsockname()[1]}"
    os.environ["INSIGHT_HOME"] = home = tempfile.mkdtemp(prefix="insight-tests-")
    atexit.register(shutil.rmtree, home, ignore_errors=True)
    os.environ["DJANGO_SETTINGS_MODULE"] = "insight.settings"
    django.setup()
    django.conf.settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]  # for speed


@pytest.fixture
def idle(monkeypatch):
    """Studies start, and no step is sent to a worker."""
    monkeypatch.setattr("insight.workflow.engine.send", lambda *arguments, **options: None)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.skipped and not hasattr(report, "wasxfail") and item.config.getoption("--no-skips"):
        report.outcome, report.longrepr = "failed", f"Skipped: {report.longrepr}"
    return report


isolate()
