from functools import cache

import pytest

from agents.collection import CodedPosts, CodedReviews
from insight.accounts.models import Role, User
from insight.desk.results import result_of
from insight.desk.services import desk_ask
from insight.environment import Environment
from insight.workflow.gateway import model_pins
from insight.workflow.models import Task
from tests import coded
from tests.in_memory import Workspace
from tests.insight.reports import stored
from tests.stand_ins.models import ClaudeStandIn


@cache
def written():
    workspace = Workspace(coded.reviews() + coded.posts(), coded.ASPECTS, category="tent")
    workspace.write()
    return workspace


@pytest.fixture
def study_of():
    """A delivered study of the made-up tents, under any title."""

    def study_of(owner, title="tent", **fields):
        workspace = written()
        brief = workspace.brief.model_dump(mode="json") | {"category": title}
        fields = {"workflow_name": "study", "state": "delivered", "input": {"brief": brief}} | fields
        task = Task.objects.create(title=title, owner=owner, **fields)
        stored.checkpoint(task, "review_coding", stored.coded(CodedReviews, workspace.records))
        stored.checkpoint(task, "post_coding", stored.coded(CodedPosts, []))
        for name in ("Scope", "CrossAnalysis", "Manuscript"):
            stored.checkpoint(task, name, lambda step, name=name: workspace.artifacts[name])
        return task

    return study_of


@pytest.fixture
def mei(db):
    return User.objects.create(username="mei", email="mei@firm.example", role=Role.PM)


@pytest.fixture
def ravi(db):
    return User.objects.create(username="ravi", email="ravi@firm.example", role=Role.RESEARCHER)


@pytest.fixture
def tents(study_of, mei):
    return study_of(mei)


@pytest.fixture
def ask(mei):
    return lambda message, task=None, user=mei, **options: result_of(desk_ask(user, message, task=task, **options))


@pytest.fixture
def claude(settings, transactional_db):
    with ClaudeStandIn() as server:
        settings.ENVIRONMENT = Environment.model_validate({"INSIGHT_HOME": settings.HOME} | server.environment)
        scores = dict.fromkeys(["relevance", "accuracy", "completeness", "tone", "compliance"], 5)
        server.content = server.otherwise = scores | {"objections": []}
        yield server


@pytest.fixture
def cleared(claude, study_of, mei):
    """A study that was started with a language model."""
    return study_of(mei, pins=model_pins())
