import pytest

from insight.accounts.models import Role, User
from insight.workflow.models import Task
from tests.insight.workflow.toy import calls, script


@pytest.fixture
def task(db, settings):
    settings.WORKFLOWS = {**settings.WORKFLOWS, "toy": "tests.insight.workflow.toy.TOY"}
    settings.RETRY_SECONDS = (0, 0, 0)
    calls.clear()
    script.clear()
    return Task.objects.create(
        workflow_name="toy", title="Soup", owner=User.objects.create(username="mei", role=Role.PM)
    )


@pytest.fixture
def researcher(db, client):
    client.force_login(User.objects.create(username="ravi", role=Role.RESEARCHER))
    return client
