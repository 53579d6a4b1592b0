"""The one permission rule. Every page, download and search starts from `tasks_for`."""

from typing import Literal, cast

from django.core.exceptions import PermissionDenied
from django.db.models import Q, QuerySet
from django.http import HttpRequest
from django.shortcuts import get_object_or_404

from insight.accounts.models import Role, User
from insight.security.models import Deletion
from insight.workflow.models import DELIVERED, Task

Access = Literal["read", "act"]


def tasks_for(user: User, access: Access) -> QuerySet[Task]:
    """Researchers have every task and PMs their own. Readers have a delivered task, until it is withdrawn."""
    tasks = Task.objects.exclude(pk__in=Deletion.objects.filter(erased=False).values("pk"))
    if user.oversees:
        return tasks
    # The desk's tasks only hold a question's trace, which quotes a study that its asker may since have lost.
    allowed = Q(owner=user) & ~Q(workflow_name="desk") if user.starts_tasks else Q(pk__in=[])
    if access == "read":
        allowed |= Q(state=DELIVERED, withdrawn=None, pk__in=user.readable_tasks.values("pk"))
    return tasks.filter(allowed)


def task_named(request: HttpRequest, task_id: str, access: Access, *, workflow: str | None = "study") -> Task:
    """One that the rule leaves out answers 404, like one that does not exist. None stands for any workflow."""
    of_workflow = Q(workflow_name=workflow) if workflow else Q()
    return get_object_or_404(tasks_for(user_of(request), access), of_workflow, pk=task_id.replace("\0", ""))


def may_act(user: User, task: Task) -> bool:
    return tasks_for(user, "act").filter(pk=task.pk).exists()


def user_of(request: HttpRequest) -> User:
    """The middleware has already turned strangers away."""
    return cast(User, request.user)


def researcher_of(request: HttpRequest) -> User:
    """For pages that only researchers and administrators may open. Anyone else gets 403."""
    if not (user := user_of(request)).oversees:
        raise PermissionDenied
    return user


def people_for(user: User) -> QuerySet[User]:
    """Whose account this user may change. A researcher cannot raise their own quota or take over a peer's account."""
    if user.is_superuser:
        return User.objects.all()
    return User.objects.filter(is_superuser=False, role__in=roles_for(user))


def roles_for(user: User) -> list[Role]:
    """Which roles this user may give."""
    if user.is_superuser:
        return list(Role)
    return [Role.PM, Role.BUSINESS_OWNER] if user.oversees else []
