"""The ways on from an escalation that change a study's input."""

from dataclasses import dataclass

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from agents.artifacts import Problem
from agents.brief import Brief
from insight.accounts.models import User
from insight.studies.models import brief_of
from insight.studies.services import study_set_budget
from insight.studies.sources import SOURCES
from insight.workflow.models import ESCALATED, Status, Step, Task, locked
from insight.workflow.services import task_resume, task_roll_back
from tools.errors import InsightError

LONGEST_LIMITATION = 300
# These only narrow what is collected. After any later check, going on would put something unproven in the report.
WAIVABLE_CHECKS = ("C1", "C2", "C3")
BUYS = {"amazon_keywords": "catalogue", "review_collection": "reviews", "social_collection": "social"}


@dataclass(frozen=True)
class Failure:
    task: Task
    step: Step

    @property
    def label(self) -> str:
        return str(self.task.workflow.step(self.step.name).label)

    @property
    def defects(self) -> list[Problem]:
        return [problem for problem in map(Problem.model_validate, self.step.problems) if problem.severity == "defect"]

    @property
    def service(self) -> str | None:
        """The live source that the step could do without."""
        used = (name for name in self.task.input["services"] if SOURCES[name].gives == BUYS.get(self.step.name))
        return None if self.defects else next(used, None)

    @property
    def waivable(self) -> bool:
        checks = {defect.check for defect in self.defects}
        return checks.issubset(WAIVABLE_CHECKS) if checks else bool(self.service)


def failures(task: Task) -> list[Failure]:
    return [Failure(task, step) for step in task.current_steps.filter(status=Status.FAILED).defer("pack")]


def may_continue(failed: list[Failure]) -> bool:
    return bool(failed) and all(failure.waivable for failure in failed)


def study_continue(task_id: str, *, limitation: str, step_id: int, user: User) -> None:
    """Without the source that failed, or past the check. `step_id` names the failure that the person saw."""
    text = " ".join(limitation.split())
    if not 0 < len(text) <= LONGEST_LIMITATION or not text.isprintable():
        message = _("State the limitation in plain text of at most %(most)d characters. The report will show it.")
        raise InsightError(message % {"most": LONGEST_LIMITATION})
    with locked(task_id) as task:
        failed = failures(_escalated(task))
        if step_id not in [failure.step.pk for failure in failed]:
            raise InsightError(_("The study has stopped for another reason since. Read it, then decide."))
        if not may_continue(failed):
            raise InsightError(_("A limitation cannot make up for this failure. Choose another way on."))
        _waive(task, failed)
        task.input.setdefault("limitations", []).append(text)
        _log(task, user, limitation=text)
        task_resume(task_id)


def study_edit(task_id: str, *, brief: Brief, budget: float | None, user: User) -> None:
    """A changed brief starts the study again. With only a new budget, it goes on where it stopped."""
    with transaction.atomic():
        study_set_budget(task_id, budget)
        with locked(task_id) as task:
            earlier = brief_of(_escalated(task))
            brief = brief.model_copy(update={"date": earlier.date, "thresholds": earlier.thresholds})
            task.input["brief"] = brief.model_dump(mode="json")
            if brief.category != earlier.category:
                task.title = brief.category or task.title
            _log(task, user)
        if brief == earlier:
            task_resume(task_id)
        else:
            task_roll_back(task_id, step="intake")


def _escalated(task: Task) -> Task:
    if task.state != ESCALATED:
        raise InsightError(_("The study is no longer stopped, so your change was not used."))
    return task


def _waive(task: Task, failed: list[Failure]) -> None:
    without = {failure.service for failure in failed}
    task.input["services"] = [service for service in task.input["services"] if service not in without]
    task.input.setdefault("waived", []).extend(defect.code for failure in failed for defect in failure.defects)


def _log(task: Task, user: User, limitation: str = "") -> None:
    entry = {"user": str(user), "at": timezone.now().isoformat(), "limitation": limitation}
    task.input.setdefault("interventions", []).append(entry)
    task.save(update_fields=["input", "title"])
