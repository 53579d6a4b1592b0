"""Seeing a study through its gates to the files in --out."""

import sys
from pathlib import Path
from tempfile import TemporaryFile

from django.conf import settings

from agents.collection import Reviews
from agents.cross_analysis import CrossAnalysis
from insight.accounts.models import local_owner
from insight.commands.following import follow
from insight.commands.output import note
from insight.reports.archive import archived_file
from insight.reports.delivery.courier import courier_start
from insight.reports.delivery.folder import mail_folder
from insight.reports.delivery.outbox import send_due, waiting
from insight.reports.delivery.queue import FEISHU
from insight.reports.exports import EXPORTS
from insight.reports.files import files_write
from insight.studies.live import price_of
from insight.studies.reporting import Page
from insight.studies.steps import plan_of
from insight.workflow.declaration import Verdict
from insight.workflow.models import DELIVERED, ESCALATED, Status, Step, Task, locked
from insight.workflow.progress import errors, shortfalls
from insight.workflow.services import gate_decide, open_gate
from tools.errors import InsightError
from tools.report.wording import Wording


def check_writable(out: Path) -> None:
    """Before the work, and without leaving a folder behind."""
    try:
        TemporaryFile(dir=next(path for path in (out, *out.absolute().parents) if path.exists())).close()
    except OSError as error:
        raise InsightError(f"Cannot write to {out}: {error.strerror}. Choose another folder for --out.") from error


def finish(task: Task, out: Path) -> None:
    resume = f"insight resume {task.pk} --out {out}"
    try:
        _see_through(task)
    except KeyboardInterrupt:
        note(f"\nStopped. The study is kept. To go on from here: {resume}")
        raise
    _hand_over_messages(task)
    if task.state != DELIVERED:
        raise InsightError(_why_not(task, resume))
    for shortfall in shortfalls(task):
        note(f"Warning: {shortfall}")
    _write_out(task, out)


def _see_through(task: Task) -> None:
    follow(task)
    while (gate := open_gate(task)) and sys.stdin.isatty() and _approves(task, gate):
        gate_decide(task.pk, step_id=gate.pk, verdict=Verdict(approved=True), user=local_owner())
        follow(task)


def _write_out(task: Task, out: Path) -> None:
    """Until this has happened the run is unfinished, even if a server has delivered its study meanwhile."""
    try:
        files_write(out, {name: archived_file(task, name) for name in EXPORTS})
    except OSError as error:
        remedy = f"The study is kept. Make room or choose another folder: insight resume {task.pk} --out FOLDER"
        raise InsightError(f"Cannot write to {out}: {error.strerror}. {remedy}") from error
    with locked(task.pk) as current:
        if current.input.pop("command", None):
            current.save(update_fields=["input"])
    for name in sorted(EXPORTS):
        print(out / name)


def _hand_over_messages(task: Task) -> None:
    """They are rows, so a server sends whatever the courier does not. With Redis, the workers send them."""
    due, embedded = waiting().filter(task=task), not settings.ENVIRONMENT.redis_url
    if (folder := mail_folder()) and due.exclude(address=FEISHU).exists():
        note(f"No mail server is set, so email is written to {folder}.")
        if embedded and not due.filter(address=FEISHU).exists():
            send_due(task=task.pk)
            return
    if count := due.count():
        note(f"Messages being sent in the background: {count}. The study's page shows how they fare.")
        if embedded:
            courier_start(task.pk)


def _why_not(task: Task, resume: str) -> str:
    if task.current_steps.filter(name="intake", status=Status.FAILED).exists():
        return "\n".join(errors(task))  # the remedy is another command, with other files or options
    if task.state == ESCALATED:
        return "\n".join([*errors(task), f"The study is kept. To go on from here: {resume}"])
    if not (gate := open_gate(task)):
        return "The study was cancelled. Start a new one."
    if gate.name == "export_gate":
        return f"{_proposal(task, gate.name)}\nThen: {resume} --reviews FOLDER\nOr go on without them: {resume} --yes"
    return (
        f"The study waits at its {task.state_label.lower()}. Decide it in the dashboard (insight serve), "
        f"or approve it and the later gates: {resume} --yes"
    )


def _approves(task: Task, gate: Step) -> bool:
    note(f"\n{_proposal(task, gate.name)}")
    print("Approve? [y/N] ", end="", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip().lower() in ("y", "yes")


def _proposal(task: Task, gate: str) -> str:
    if gate == "keyword_gate":
        plan = plan_of(task)
        lines = [f"Keywords: {', '.join(plan.keywords)}", f"Products: {len(plan.products):,} of {len(plan.pool):,}"]
        price = price_of(task, plan)
        return "\n".join([*lines, f"The {plan.depth} collection costs about ¥{price}."] if price else lines)
    if gate == "export_gate":
        asins = " ".join(task.artifact(Reviews).short_asins)
        return f"Amazon withheld most reviews. Export these by hand, or approve to go on without them: {asins}"
    if gate == "persona_gate":
        names = [Wording({}, "en").text(persona.name) for persona in task.artifact(CrossAnalysis).personas]
        return "\n".join(f"Persona: {name}" for name in names) or "No persona was found."
    return f"The report scored {task.score:.1f} of 5: {task.artifact(Page).path}"
