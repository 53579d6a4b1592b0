from functools import partial

import pytest

from evaluation.regression.starting import starting_set
from insight.accounts.models import Role, User
from insight.levers.changes import lever_pull


@pytest.fixture
def researcher(db, client):
    client.force_login(user := User.objects.create(username="rui", role=Role.RESEARCHER))
    return user


@pytest.fixture
def pull(researcher):
    return partial(lever_pull, user=researcher)


@pytest.fixture
def quick_set(monkeypatch):
    """One shipped case stands for all."""
    monkeypatch.setattr(starting_set(), "cases", {"personas": starting_set().cases["personas"]})
