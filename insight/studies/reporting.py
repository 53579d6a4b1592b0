"""The study's steps from the joined evidence to the evaluated report."""

from collections.abc import Sequence
from pathlib import Path

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.urls import reverse

from agents.artifacts import Artifact, Problem, Scope
from agents.context import Context
from agents.cross_analysis import WORKERS, CrossAnalysis
from agents.evaluator import Evaluation
from agents.prose.disclosure import disclose
from agents.runner import Outcome
from agents.writer import EDITOR, WRITER, Manuscript
from evaluation.insight import check_manuscript
from evaluation.rendering import check_rendering
from evaluation.steps import Checked
from insight.reports.page import render_html
from insight.studies.decided import edits_of, feedback_of
from insight.studies.evidence import evidence_by_id
from insight.studies.models import brief_of
from insight.studies.rewrites import kept_round
from insight.studies.workspace import perform, run_listed
from insight.workflow.lease import Run
from insight.workflow.models import Task
from tools.report.markdown import to_markdown


class Page(Artifact):
    file: str  # in the default storage

    @property
    def path(self) -> Path:
        return Path(default_storage.path(self.file))


def worker_names(task: Task) -> Sequence[str]:
    return [worker.name for worker in WORKERS]


def writing(run: Run) -> Outcome[Manuscript]:
    if kept := kept_round(run.task):
        return Outcome(run.artifact(Manuscript, str(kept.manuscript)), [], [])
    outcome = run_listed(run, feedback_of(run.task))
    if any(fallback.part == WRITER.part for fallback in outcome.artifact.fallbacks):
        _disclose_late(run.task, outcome.artifact)
    return outcome


def _disclose_late(task: Task, manuscript: Manuscript) -> None:
    """The runner fell back to a draft that was finished before anyone knew that it would."""
    scope, analysis = task.artifact(Scope), task.artifact(CrossAnalysis)
    disclose(manuscript.report, scope.teaching, [*scope.fallbacks, *analysis.fallbacks, *manuscript.fallbacks])
    manuscript.markdown = to_markdown(manuscript.report, evidence_by_id(task), brief_of(task).language)


def editing(run: Run) -> Outcome[Manuscript]:
    """A step of its own, so that rewording a block writes nothing else again."""
    if not edits_of(run.task).rewordings:
        return Outcome(run.task.artifact(Manuscript), [], [])
    return perform(run, Checked(EDITOR, _defects))


def _defects(context: Context, edited: Manuscript) -> list[Problem]:
    return [problem for problem in check_manuscript(context, edited) if problem.severity == "defect"]


def rendering(run: Run) -> Outcome[Page]:
    task = run.task
    manuscript, evidence, language = task.artifact(Manuscript), evidence_by_id(task), brief_of(task).language
    html = render_html(manuscript.report, evidence, language, reverse("evidence", args=[task.pk]))
    file = default_storage.save(f"pages/{task.pk}/report.html", ContentFile(html.encode()))
    return Outcome(
        Page(file=file), check_rendering(manuscript.report, manuscript.markdown, html, evidence, language), []
    )


def evaluation(run: Run) -> Outcome[Evaluation]:
    if kept := kept_round(run.task):
        return Outcome(run.artifact(Evaluation, str(kept.evaluation)), [], [])
    return run_listed(run)
