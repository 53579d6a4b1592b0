from django.core.exceptions import PermissionDenied
from django.http import HttpRequest

from insight.accounts.models import User
from insight.accounts.permissions import user_of


def researcher(request: HttpRequest) -> User:
    if not (user := user_of(request)).oversees:
        raise PermissionDenied
    return user
