from typing import Any

from django.conf import settings
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from insight.accounts.permissions import task_named, user_of
from insight.language import page_language
from insight.studies.forms.study import StudyForm, rerun_of
from insight.studies.forms.uploads import Files
from insight.studies.services import study_start
from insight.studies.sources import configured_services
from tools.errors import InsightError


def new_study(request: HttpRequest) -> HttpResponse:
    user = user_of(request)
    if not user.starts_tasks:
        raise PermissionDenied
    files = Files(request)
    if request.headers.get("HX-Request"):
        return render(request, "studies/files.html", {"files": files})
    earlier = task_named(request, asked, "read") if (asked := request.GET.get("follows")) else None
    initial = (
        rerun_of(earlier, user) if earlier else {"language": page_language(), "category": request.GET.get("category")}
    )
    form = StudyForm(request.POST or None, request.FILES or None, initial=initial)
    if form.is_valid() and files.readable:
        options = {name: form.cleaned_data[name] for name in ("automatic_gates", "budget", "recipients")}
        follows = earlier.pk if earlier else None
        try:
            task = study_start(brief=form.brief, owner=user, uploads=files.uploads, follows=follows, **options)
        except InsightError as error:
            form.add_error(None, str(error))
        else:
            return redirect("task", task.pk)
    return render(request, "studies/new.html", {"form": form, "files": files, "earlier": earlier} | _configured())


def _configured() -> dict[str, Any]:
    models = [provider.name.capitalize() for provider in settings.ENVIRONMENT.providers()]
    return {"services": configured_services(), "models": models}
