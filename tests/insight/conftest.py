import shutil

import pytest
from django.core.cache import cache
from filelock import FileLock

from insight.accounts.models import Role, User
from insight.workflow.worker import start_worker
from tests.insight.browsing import watched_browser
from tests.insight.program import REVIEWS, SAMPLE, Program, first_rows


@pytest.fixture(autouse=True)
def empty_cache(request):
    """The cache's table is no model's, so the flush after a transactional test leaves its rows."""
    for name in {"db", "transactional_db"} & set(request.fixturenames):
        request.getfixturevalue(name)
        cache.clear()


@pytest.fixture
def worker(transactional_db):
    """The real embedded worker: Celery's canvas on the memory broker."""
    start_worker()


@pytest.fixture
def pm(transactional_db):
    return User.objects.create(username="pm", role=Role.PM)


@pytest.fixture(scope="session")
def once(tmp_path_factory, worker_id):
    """A folder that is filled once for all of pytest's workers."""
    base = tmp_path_factory.getbasetemp()

    def once(name, fill):
        folder = (base if worker_id == "master" else base.parent) / name
        with FileLock(folder.with_suffix(".lock")):
            if not (done := folder.with_suffix(".done")).exists():
                fill(folder)
                done.touch()
        return folder

    return once


@pytest.fixture(scope="session")
def new_home(once, tmp_path_factory):
    """Makes a home that `insight migrate` has just been run in, at the cost of a copy."""
    migrated = once("migrated", lambda home: Program(home).succeeds("migrate"))
    return lambda: shutil.copytree(migrated, tmp_path_factory.mktemp("home"), dirs_exist_ok=True)


@pytest.fixture(scope="session")
def finished(once):
    """The folder that `insight run` wrote for the sample, from a home that did not exist."""

    def run(folder):
        Program(folder / "home").succeeds("run", *SAMPLE, "--yes", "--out", folder / "out")

    return once("finished", run) / "out"


@pytest.fixture
def few_reviews(tmp_path):
    return first_rows(REVIEWS, tmp_path / "few.csv", 12)


@pytest.fixture
def new_page(monkeypatch):
    """Opens a watched page, such as `new_page(viewport={"width": 390, "height": 800}, locale="zh-CN")`."""
    monkeypatch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")  # Playwright runs an event loop in the test's thread
    with watched_browser() as open_page:
        yield open_page
