"""A stored study, opened for the desk's tools."""

from functools import lru_cache

from agents.desk.dossier import Dossier
from agents.writer import WRITER, Manuscript
from agents.writer.draft import Draft
from insight.studies.workspace import onlooking
from insight.workflow.models import Checkpoint, Task
from tools.report.tree import Report


def report_version(task: Task) -> int | None:
    return task.checkpoints(Manuscript).values_list("pk", flat=True).last()


def dossier_of(task: Task | None) -> Dossier | None:
    """The first call in a process loads the evidence. Its figures are the report's, spot check included."""
    if not task or not (version := report_version(task)):
        return None
    report, context = _report(task.pk, version), onlooking(task, WRITER)
    context.pack.labels.spot_check = report.spot_check
    return Dossier(Draft(context), report)


@lru_cache(maxsize=4)
def _report(task_id: str, version: int) -> Report:
    return Checkpoint.objects.get(pk=version, step__task=task_id).load(Manuscript).report
