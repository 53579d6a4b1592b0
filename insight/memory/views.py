from typing import Any

from django import forms
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from insight.accounts.permissions import researcher_of, tasks_for, user_of
from insight.language import page_language
from insight.memory.definitions import definitions
from insight.memory.models import Lesson
from insight.memory.search import search_as
from insight.memory.withdrawal import report_withdraw
from insight.studies.views.tasks import action
from insight.workflow.models import Task
from tools.errors import InsightError

LESSONS_A_PAGE, MOST_HITS = 25, 20


class Search(forms.Form):
    q = forms.CharField(required=False, max_length=200)


@require_safe
def search(request: HttpRequest) -> HttpResponse:
    form = Search(request.GET)
    query = form.cleaned_data["q"] if form.is_valid() else ""
    context: dict[str, Any] = {"form": form, "query": query, "chinese": page_language() == "zh"}
    try:
        context |= {"hits": search_as(user_of(request), query, MOST_HITS)} if query else {"definitions": definitions()}
    except InsightError as error:  # the encoder could not be fetched
        context["error"] = error
    return render(request, "memory/search.html", context)


@require_safe
def lessons(request: HttpRequest) -> HttpResponse:
    rows = Lesson.objects.filter(task__in=tasks_for(researcher_of(request), "act")).order_by("-pk")
    rows = rows.select_related("task__owner", "retired_by").defer("vector")
    page = Paginator(rows, LESSONS_A_PAGE).get_page(request.GET.get("page"))
    return render(request, "memory/lessons.html", {"page": page, "listed": [(row, _purpose(row)) for row in page]})


@require_POST
def lesson_change(request: HttpRequest, lesson_id: int) -> HttpResponse:
    """The button's name is the change."""
    user = researcher_of(request)
    lesson = get_object_or_404(Lesson, pk=lesson_id, task__in=tasks_for(user, "act"))
    changes: dict[str, dict[str, Any]] = {
        "retire": {"retired_by": user},
        "restore": {"retired_by": None},
        "share": {"shared": True},
        "unshare": {"shared": False},
    }
    for name in changes.keys() & request.POST.keys():
        Lesson.objects.filter(pk=lesson.pk).update(**changes[name])
    return redirect(f"{reverse('memory:lessons', query=request.GET)}#lesson-{lesson.pk}")


@action
def withdraw(request: HttpRequest, task: Task) -> None:
    report_withdraw(task.pk, user=user_of(request), reason=request.POST.get("reason", ""))


def _purpose(lesson: Lesson) -> str:
    """A topic that names a step is shown by that step's label."""
    labels = {step.name: step.label for stage in lesson.task.workflow.stages for step in stage.steps}
    return str(labels.get(lesson.topic, lesson.topic))
