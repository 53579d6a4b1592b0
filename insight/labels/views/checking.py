"""The spot check's one page: its start, a review to label, the finish, or the result."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from agents.artifacts import Scope
from agents.writer.spot_check import CORRECTED
from insight.accounts.permissions import researcher_of, task_named, user_of
from insight.labels import checks, wording
from insight.labels.models import FEWEST_LABELS, MOST_LABELS, USUAL_LABELS, SpotCheck
from insight.language import page_language
from insight.workflow.models import Task
from tools.errors import InsightError
from tools.report import citations
from tools.report.tree import Paragraph, Table, walk
from tools.report.wording import Wording

SIZE = forms.IntegerField(min_value=FEWEST_LABELS, max_value=MOST_LABELS)
POSITION = forms.IntegerField(min_value=0)


def spot_check(request: HttpRequest, task_id: str) -> HttpResponse:
    """Whoever may read the study sees the result. The rest is for researchers."""
    task = task_named(request, task_id, "read")
    if request.method == "POST":
        return _posted(request, task)
    check = checks.check_of(task)
    context = {"task": task, "check": check, "sign_off": checks.sign_off(task), "fewest": FEWEST_LABELS}
    if check and check.result:
        return render(request, "labels/result.html", context | {"blocks": _worded(check)})
    researcher_of(request)
    if not checks.is_open(task):
        raise Http404
    if not check:
        return render(request, "labels/start.html", context | {"usual": USUAL_LABELS, "most": MOST_LABELS})
    return render(request, "labels/check.html", context | _question(task, check, request.GET.get("at", "")))


def _posted(request: HttpRequest, task: Task) -> HttpResponse:
    try:
        _act(request, task)
    except InsightError as error:
        messages.error(request, str(error))
    return redirect("labels:spot-check", task.pk)


def _act(request: HttpRequest, task: Task) -> None:
    if "apply" in request.POST:
        return checks.check_apply(task_named(request, task.pk, "act"), user_of(request))
    user = researcher_of(request)
    if "size" in request.POST:
        return checks.check_start(task, size=_number(SIZE, request.POST["size"]))
    if "finish" in request.POST:
        checks.check_finish(task)
        return checks.check_apply(task, user) if checks.sign_off(task) else None
    tags = None if "skip" in request.POST else request.POST.getlist("tag")
    return checks.check_answer(task, user, at=_number(POSITION, request.POST.get("at")), tags=tags)


def _number(field: forms.IntegerField, typed: object) -> int:
    try:
        return int(field.clean(typed))
    except forms.ValidationError as error:
        raise InsightError(_("That number was not taken. %(why)s") % {"why": error.messages[0]}) from error


def _question(task: Task, check: SpotCheck, asked: str) -> dict[str, Any]:
    """Neither the engine's codes nor the stars are shown: a person who sees a guess tends to agree with it."""
    answered = len(check.answers)
    at = min(int(asked), answered) if asked.isdecimal() and len(asked) < 6 else answered
    if at == answered and check.complete:
        return {"at": at}
    review, given = checks.review_at(task, check, at), check.answers[at] if at < answered else []
    return {
        "at": at,
        "review": review,
        "language": citations.script_language(review.text),
        "given": given or [],
        "was_skipped": given is None,
        "choices": wording.choices(task.artifact(Scope).aspects),
    }


def _worded(check: SpotCheck) -> list[dict[str, Any]]:
    result = checks.Result.model_validate(check.result)
    text, blocks = Wording(result.facts, page_language()).text, list[dict[str, Any]]()
    for block in (inner for outer in result.blocks for inner in walk(outer)):
        if isinstance(block, Paragraph) and (check.applied or block.text != CORRECTED):
            blocks.append({"text": text(block.text)})
        elif isinstance(block, Table):
            rows = [[text(cell.text) if cell.text else "–" for cell in row] for row in block.rows]
            blocks.append({"title": text(block.title), "columns": [*map(text, block.columns)], "rows": rows})
    return blocks
