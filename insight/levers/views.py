"""The researchers' pages: levers, regression runs and replays."""

import re
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from evaluation.regression.starting import starting_set
from insight.accounts.permissions import researcher_of, tasks_for
from insight.language import worded
from insight.levers.changes import lever_undo
from insight.levers.forms import FORMS, LeverForm, RunForm, open_prompts, prompt_text
from insight.levers.jobs import replay_request, run_request
from insight.levers.models import THRESHOLDS, Change, Kind, Run
from insight.levers.regressing import run_plan
from insight.levers.replaying import step_of
from insight.levers.spending import keyed_providers
from insight.levers.trials import trial_of
from insight.levers.versions import latest_version, levers_at, standing
from insight.quality.models import BadCase, Ticket
from tools.errors import InsightError

PER_PAGE, TRIALS_SHOWN = 20, 3


def levers(request: HttpRequest) -> HttpResponse:
    user, form = researcher_of(request), _lever_form(request)
    if form.is_valid():
        number = form.save(user).pk
        messages.success(request, _("Version %(number)d is in force for new tasks.") % {"number": number})
        return redirect(reverse("levers:levers", query={"kind": form.kind.value}))
    version = latest_version()
    changes = standing(version) if "standing" in request.GET else Change.objects.all()
    changes = changes.select_related("user", "undo", "undoes").order_by("-pk")
    trials = Change.objects.filter(kind=Kind.PROMPT, value__percent__gt=0).order_by("-pk")[:TRIALS_SHOWN]
    context = {
        "form": form,
        "kinds": list(FORMS),
        "prompts": open_prompts(),
        "version": version,
        "ticket": Ticket.objects.filter(pk=_number(form["ticket"].value()) or 0).first(),
        "page": Paginator(changes, PER_PAGE).get_page(request.GET.get("page")),
        "thresholds": [(THRESHOLDS[name], value) for name, value in levers_at(version).over(settings.THRESHOLDS)],
        "trials": [trial_of(change, user) for change in trials],
    }
    return render(request, "levers/levers.html", context)


@require_POST
def undo(request: HttpRequest, change_id: int) -> HttpResponse:
    user = researcher_of(request)
    lever_undo(get_object_or_404(Change, pk=change_id, undoes=None), user=user)
    messages.success(request, _("Version %(number)d is undone for new tasks.") % {"number": change_id})
    return redirect("levers:levers")


def runs(request: HttpRequest) -> HttpResponse:
    user, form = researcher_of(request), RunForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        try:
            return redirect("levers:run", run_request(run_plan(user=user, **form.cleaned_data)).pk)
        except InsightError as error:
            form.add_error(None, str(error))
    version = latest_version()
    context = {
        "form": form,
        "keyed": keyed_providers(),
        "version": version,
        "shipped": len(starting_set().cases),
        "own": standing(version).filter(kind=Kind.CASE).count(),
        "page": Paginator(Run.objects.select_related("user"), PER_PAGE).get_page(request.GET.get("page")),
    }
    return render(request, "levers/runs.html", context)


def run(request: HttpRequest, run_id: int) -> HttpResponse:
    researcher_of(request)
    shown = get_object_or_404(Run, pk=run_id)
    pairs = comparison.urgent_first if (comparison := shown.comparison) else []
    rows = [(pair, worded(pair.name), [*map(worded, pair.telling.reasons)]) for pair in pairs]
    return render(request, "levers/run.html", {"run": shown, "comparison": comparison, "rows": rows})


def replay(request: HttpRequest, case_id: int) -> HttpResponse:
    user = researcher_of(request)
    case = get_object_or_404(BadCase, pk=case_id, task__in=tasks_for(user, "read"))
    context: dict[str, Any] = {"case": case, "replay": case.replays.first()}
    try:
        context["step"] = step_of(case)
        if request.method == "POST":
            replay_request(case, todays=request.POST.get("levers") == "today", user=user)
            return redirect("levers:replay", case.pk)
    except InsightError as error:
        context["refusal"] = str(error)
    context["ticket"] = Ticket.objects.filter(group__cases=case).first()
    return render(request, "levers/replay.html", context)


def _lever_form(request: HttpRequest) -> LeverForm:
    """The address chooses the lever, and may fill in its fields."""
    kind = next((kind for kind in FORMS if kind == request.GET.get("kind")), Kind.TERM)
    initial: dict[str, Any] = {name: _number(request.GET.get(name)) for name in ("ticket", "bad_case")}
    if kind == Kind.PROMPT:
        name = next((name for name in open_prompts() if name == request.GET.get("prompt")), "prose")
        initial |= {"name": name, "text": prompt_text(name)}
    if kind == Kind.CASE and not initial["bad_case"]:
        cases = BadCase.objects.filter(group__ticket=initial["ticket"] or 0)
        initial["bad_case"] = cases.values_list("pk", flat=True).first()
    return FORMS[kind](request.POST if request.method == "POST" else None, initial=initial)


def _number(text: object) -> int | None:
    return int(str(text)) if re.fullmatch("[0-9]{1,9}", str(text)) else None
