from django.http import Http404, HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.urls import reverse
from django.views.decorators.clickjacking import xframe_options_sameorigin

from agents.writer import Manuscript
from insight.accounts.permissions import task_named
from insight.reports.page import render_html
from insight.studies.evidence import evidence_sets, load_evidence
from insight.studies.models import brief_of
from insight.studies.reporting import Page
from insight.workflow.models import Task
from tools.language import LOCALES

# The rest of its policy is in the page, whose scripts are those of the day that it was drawn.
FRAMING = {"Content-Security-Policy": "frame-ancestors 'self'"}


@xframe_options_sameorigin
def report(request: HttpRequest, task_id: str) -> HttpResponse:
    """The stored page. In the other language it is drawn afresh, from the same tree."""
    task = task_named(request, task_id, "read")
    if not (page := task.latest(Page)):
        raise Http404
    for language in LOCALES.keys() - {brief_of(task).language}:
        if request.GET.get("language") == language:
            evidence = {record.id: record for record in load_evidence(evidence_sets(task))}
            explorer = reverse("evidence", args=[task.pk])
            html = render_html(task.artifact(Manuscript).report, evidence, language, explorer)
            return _shown(task, html)
    return _shown(task, page.path.read_bytes().decode())


def _shown(task: Task, html: str) -> HttpResponse:
    if task.withdrawn:
        html = html.replace("<main>", "<main>" + render_to_string("reports/withdrawn.html", {"task": task}), 1)
    return HttpResponse(html, headers=FRAMING)
