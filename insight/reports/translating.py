"""Translations on demand. A reply is stored with its task, so asking again costs nothing."""

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from agents.artifacts import Scope
from agents.llm import ModelError
from agents.prose.translation import translate
from insight.accounts.permissions import may_act, task_named, user_of
from insight.language import page_language
from insight.studies.evidence import evidence_sets, records_named
from insight.workflow.gateway import gateway_of
from insight.workflow.models import Task, locked
from tools.report.excerpts import excerpt
from tools.report.wording import Wording

LONGEST = 3000
MOST_A_READER, MOST_A_STUDY = 50, 300  # requests by those who only read the study, which its owner pays for


@require_POST
def translation(request: HttpRequest, task_id: str) -> HttpResponse:
    """Of one record, or else of the study's keywords: never of text that the request brings."""
    task = task_named(request, task_id, "read")
    language, record = page_language(), request.POST.get("record")
    texts = _texts_of(task, record) if record else keywords_of(task)
    if not texts or not (gateway := gateway_of(task, lambda done, total: None)) or not gateway.providers:
        raise Http404
    if not (may_act(user := user_of(request), task) or _granted(task, str(user.pk))):
        cause = _("Readers have had all the translations that this study allows. Its owner can still ask for more.")
        return render(request, "reports/translation.html", {"cause": cause})
    try:
        found = translate(gateway, texts, language)
    except ModelError as error:
        return render(request, "reports/translation.html", {"cause": Wording({}, language).text(error.cause)})
    pairs = [(None if record else text, found.get(text)) for text in texts]
    return render(request, "reports/translation.html", {"pairs": pairs})


def _granted(task: Task, reader: str) -> bool:
    with locked(task.pk) as current:
        asked = current.input.setdefault("translations", {})
        if asked.get(reader, 0) >= MOST_A_READER or sum(asked.values()) >= MOST_A_STUDY:
            return False
        asked[reader] = asked.get(reader, 0) + 1
        current.save(update_fields=["input"])
    return True


def keywords_of(task: Task) -> list[str]:
    return scope.keywords if (scope := task.latest(Scope)) else []


def _texts_of(task: Task, record_id: str) -> list[str]:
    records = records_named(evidence_sets(task), [record_id.replace("\0", "")])[:1]
    return [excerpt(text, 0, 0, LONGEST).text for record in records for text in (record.title, record.text) if text]
