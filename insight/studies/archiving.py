"""What sign-off sets going."""

from functools import partial

from django.db import transaction
from django.urls import reverse

from agents.artifacts import Artifact, Scope
from agents.runner import Outcome
from agents.writer import Manuscript
from insight.memory.studies import study_remember
from insight.reports.archive import archive_write
from insight.reports.delivery.links import report_share
from insight.reports.delivery.tokens import public
from insight.reports.exports import Export
from insight.reports.models import IndexRequest
from insight.reports.recipients import recipients_checked
from insight.studies.decided import edits_of, settled_brief
from insight.studies.evidence import evidence_by_id
from insight.studies.gates.lessons import lessons_draw
from insight.studies.models import Persona, brief_of
from insight.studies.reporting import Page
from insight.workflow.lease import Run
from insight.workflow.models import Task
from tools.report.wording import Wording


class Archive(Artifact):
    knowledge_entries: int


def archive(run: Run) -> Outcome[Archive]:
    task = run.task
    report, language = task.artifact(Manuscript).report, brief_of(task).language
    confirm = partial(run.progress, 0, 0)  # stops here if the task was cancelled or sent back, or the lease is lost
    archive_write(task, Export(task.pk, report, evidence_by_id(task), language, _public_explorer(task)), confirm)
    confirm()
    signed = task.artifact(Page).path
    for draft in set(signed.parent.iterdir()) - {signed}:
        draft.unlink()
    text = Wording(report.facts, language, report.currency).text
    personas = [Persona(task=task, key=p.id, name=text(p.text), evidence_ids=p.evidence_ids) for p in report.personas]
    with transaction.atomic():
        task.personas.all().delete()
        Persona.objects.bulk_create(personas)
    entries = study_remember(task, settled_brief(task), report, task.artifact(Scope), edits_of(task).hidden_aspects)
    lessons_draw(task)
    _share(task)
    IndexRequest.objects.get_or_create(task=task)
    return Outcome(Archive(knowledge_entries=entries), [], [])


def _share(task: Task) -> None:
    """A repeated step passes over everyone who was dealt with, even if their link has been revoked since."""
    dealt_with = set(task.links.values_list("address", flat=True))
    wanted = recipients_checked(task.input.get("recipients", []))
    report_share(task, [address for address in wanted if address not in dealt_with], user=task.owner)


def _public_explorer(task: Task) -> str:
    """Without a public address the link is relative, and the page hides it when opened as a file."""
    path = reverse("evidence", args=[task.pk])
    return public(path) or path
