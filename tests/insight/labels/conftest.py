import pytest

from insight.accounts.models import Role, User


@pytest.fixture
def pm(db):
    return User.objects.create(username="pm", role=Role.PM)


@pytest.fixture
def researcher(db):
    return User.objects.create(username="researcher", role=Role.RESEARCHER)
