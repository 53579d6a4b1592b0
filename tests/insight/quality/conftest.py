import pytest

from insight.accounts.models import Role, User
from tests.insight.studies.conftest import claude, start  # noqa: F401


@pytest.fixture
def researcher(db, client):
    user = User.objects.create(username="rae", role=Role.RESEARCHER, email="rae@example.com")
    client.force_login(user)
    return user
