"""What people do to a study that has stopped, or that should stop."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from insight.accounts.permissions import task_named, user_of
from insight.studies.forms.study import EditForm
from insight.studies.forms.uploads import Files
from insight.studies.recovery import study_continue, study_edit
from insight.studies.services import study_add_files, study_remove_file
from insight.studies.uploads import upload_delete
from insight.studies.views.tasks import action, render_task
from insight.workflow.models import ESCALATED, Task
from insight.workflow.services import task_cancel, task_resume, task_roll_back
from tools.errors import InsightError


@action
def add_files(request: HttpRequest, task: Task) -> HttpResponse | None:
    files = Files(request)
    if request.headers.get("HX-Request"):
        return render(request, "studies/files.html", {"files": files})
    if not files.readable:
        return render_task(request, task, files=files)
    if not files.uploads:
        raise InsightError(_("Choose at least one file."))
    study_add_files(task, files.uploads, user=user_of(request))
    return None


@action
def remove_file(request: HttpRequest, task: Task) -> None:
    chosen = [upload for upload in task.uploads.all() if upload.pk == request.POST.get("upload")]
    if not chosen:
        raise InsightError(_("That file was already removed."))
    study_remove_file(task, chosen[0].pk)
    upload_delete(chosen[0])


def edit_input(request: HttpRequest, task_id: str) -> HttpResponse:
    task = task_named(request, task_id, "act")
    if task.state != ESCALATED and request.method != "POST":
        return redirect("task", task.pk)
    form = EditForm(task, request.POST or None)
    if form.is_valid():
        try:
            study_edit(task.pk, brief=form.brief, budget=form.cleaned_data.get("budget"), user=user_of(request))
        except InsightError as error:
            form.add_error(None, str(error))
        else:
            return redirect("task", task.pk)
    return render(request, "studies/edit.html", {"task": task, "form": form})


@action
def go_on(request: HttpRequest, task: Task) -> None:
    seen, limitation = request.POST.get("failure", "")[:18], request.POST.get("limitation", "")
    study_continue(task.pk, limitation=limitation, step_id=int(seen) if seen.isdecimal() else 0, user=user_of(request))


@action
def cancel(request: HttpRequest, task: Task) -> None:
    task_cancel(task.pk)


@action
def resume(request: HttpRequest, task: Task) -> None:
    task_resume(task.pk)


@action
def roll_back(request: HttpRequest, task: Task) -> None:
    task_roll_back(task.pk, step=request.POST.get("step", "").replace("\0", ""))
