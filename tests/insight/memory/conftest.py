import pytest

from insight.accounts.models import Role, User


@pytest.fixture
def mei(db):
    return User.objects.create(username="mei", email="mei@firm.example", role=Role.PM)


@pytest.fixture
def omar(db):
    return User.objects.create(username="omar", email="omar@firm.example", role=Role.PM)


@pytest.fixture
def ravi(db):
    return User.objects.create(username="ravi", role=Role.RESEARCHER)
