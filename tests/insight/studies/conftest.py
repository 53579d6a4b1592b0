import pytest

from insight.environment import Environment
from insight.studies.services import brief_from, study_start
from insight.studies.uploads import upload_copy
from tests.insight.waiting import at_rest
from tests.stand_ins.models import ClaudeStandIn


@pytest.fixture
def start(worker, pm):
    """Runs a study until it rests."""

    def start(*reviews, gates=(), depth="standard", category="electric kettle", **brief):
        uploads = [upload_copy(owner=pm, content="review", path=path, options={}) for path in reviews]
        brief = brief_from(category=category, marketplace="US", **brief)
        return at_rest(study_start(brief=brief, owner=pm, uploads=uploads, automatic_gates=gates, depth=depth))

    return start


@pytest.fixture
def browser(client, pm):
    client.force_login(pm)
    return client


@pytest.fixture
def claude(settings):
    with ClaudeStandIn() as server:
        settings.ENVIRONMENT = Environment.model_validate({"INSIGHT_HOME": settings.HOME} | server.environment)
        yield server
