import pytest

from insight.workflow import engine
from insight.workflow.models import Task
from tests.insight.workflow.toy import calls, script


@pytest.fixture
def task(worker, pm, settings):
    settings.WORKFLOWS = {"toy": "tests.insight.workflow.toy.TOY"}
    settings.RETRY_SECONDS = (0, 0, 0)
    calls.clear()
    script.clear()
    return Task.objects.create(workflow_name="toy", title="Soup", owner=pm)


@pytest.fixture
def lost_messages(monkeypatch):
    monkeypatch.setattr(engine, "send", lambda *args, **kwargs: None)
    return monkeypatch
