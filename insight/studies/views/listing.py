from django.core.paginator import Paginator
from django.db.models import BooleanField, ExpressionWrapper, Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from insight.accounts.models import User
from insight.accounts.permissions import tasks_for, user_of
from insight.studies.forms.filters import TaskFilters
from insight.tracing.spans import costs_of
from insight.workflow.models import ESCALATED, Task

TASKS_A_PAGE = 30


def task_list(request: HttpRequest) -> HttpResponse:
    user = user_of(request)
    filters = TaskFilters(request.GET, user)
    tasks = _yours_first(filters.narrowed(tasks_for(user, "read").filter(workflow_name="study")), user)
    page = Paginator(tasks.prefetch_related("owner"), TASKS_A_PAGE).get_page(request.GET.get("page"))
    costs = costs_of([task.pk for task in page])
    context = {
        "filters": filters,
        "page": page,
        "rows": [{"task": task, "cost": costs.get(task.pk)} for task in page],
        "busy": any(not task.resting for task in page),
    }
    return render(request, "studies/list.html", context)


def _yours_first(tasks: QuerySet[Task], user: User) -> QuerySet[Task]:
    """A researcher may decide any gate, but only escalations and their own gates wait for them."""
    theirs = Q(owner=user) | Q(state=ESCALATED) if user.oversees else Q(owner=user)
    yours = ExpressionWrapper(Q(waiting=True) & theirs, BooleanField())
    return tasks.annotate(yours=yours).order_by("-yours", "-created", "pk")
