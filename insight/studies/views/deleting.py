from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from insight.accounts.permissions import task_named, user_of
from insight.security.deleting.copies import heirs_of
from insight.security.deleting.services import task_delete


def delete(request: HttpRequest, task_id: str) -> HttpResponse:
    task = task_named(request, task_id, "act")
    if request.method == "POST" and request.POST.get("confirmed"):
        task_delete(task.pk, user=user_of(request))
        messages.success(request, _("The study is deleted."))
        return redirect("tasks")
    links = sum(link.works for link in task.links.all())
    return render(request, "studies/delete.html", {"task": task, "links": links, "heirs": len(heirs_of(task))})
