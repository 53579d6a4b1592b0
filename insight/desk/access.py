"""What of the desk a user may see. It all follows from `tasks_for`."""

from typing import TypeVar

from django.db.models import Exists, Manager, Model, OuterRef, Q, QuerySet

from agents.writer import Manuscript
from insight.accounts.models import User
from insight.accounts.permissions import tasks_for
from insight.workflow.models import Checkpoint, Task

M = TypeVar("M", bound=Model)


def studies_for(user: User) -> QuerySet[Task]:
    return tasks_for(user, "read").filter(workflow_name="study")


def written_for(user: User) -> QuerySet[Task]:
    """Those with a report to ask about, the newest first."""
    reports = Checkpoint.objects.filter(step__task=OuterRef("pk"), step__superseded=False, kind=Manuscript.__name__)
    return studies_for(user).filter(Exists(reports), withdrawn=None)


def still_open_to(user: User, rows: Manager[M]) -> QuerySet[M]:
    """Of the user's own turns, memories or hand-overs."""
    return rows.filter(Q(task=None) | Q(task__in=studies_for(user)), user=user)
