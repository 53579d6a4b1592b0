"""What each message says, in the report's language. Email and Feishu set the same letter."""

from dataclasses import dataclass

from django.urls import reverse
from django.utils.translation import gettext as _

from insight.reports.archive import archived_file
from insight.reports.delivery.queue import News, escalation_of
from insight.reports.delivery.tokens import link_path, public, reply_code
from insight.reports.models import Link, Message, Standing, Topic
from insight.reports.summary import Summary
from insight.workflow.models import CANCELLED, ESCALATED, Status, Step, Task
from tools.language import Language

LONGEST_ERROR = 600


@dataclass(frozen=True)
class Letter:
    subject: str
    body: Summary
    action: str
    url: str  # empty without a public address
    footnote: str = ""
    reply_code: str = ""
    attachment: bytes = b""


def language_of(task: Task | None) -> Language:
    return task.workflow.language(task) if task else "en"


def letter_for(message: Message) -> Letter | None:
    """None if events have overtaken it."""
    task, link, step = message.task, message.link, message.step
    if not task:
        return _news(News(**message.news or {}))
    if task.state == CANCELLED or (step and step.superseded):
        return None
    match message.topic:
        case Topic.REPORT if link and link.works:
            return _report(task, link)
        case Topic.GATE if step and step.status == Status.WAITING:
            return _gate(task, step)
        case Topic.ESCALATION if step and task.state == ESCALATED and message.occasion == escalation_of(step):
            return _escalation(task, step)
        case Topic.APPROVAL if held := list(task.links.filter(standing=Standing.HELD)):
            return _approval(task, held)
        case Topic.RENEWAL if link and link.expired:
            return _renewal(task, link)
    return None


def _news(news: News) -> Letter:
    body = Summary(title=news.title, subtitle="", lead=news.lead, points=[("", line) for line in news.lines])
    return Letter(subject=news.title, body=body, action=_("Open the page"), url=news.path and public(news.path))


def _report(task: Task, link: Link) -> Letter:
    summary, url = Summary.model_validate(task.archived.summaries[language_of(task)]), public(link_path(link))
    if url:
        footnote = _("This link needs no account, and works until %(date)s. Whoever has it can read the report.")
        footnote %= {"date": f"{link.expires:%Y-%m-%d}"}
    else:
        footnote = _("The report is attached. Open it in a browser: it needs no connection.")
    return Letter(
        subject=_("Report: %(title)s (%(marketplace)s)")
        % {"title": task.title, "marketplace": task.archived.marketplace},
        body=summary,
        action=_("Open the report"),
        url=url,
        footnote=footnote,
        reply_code=reply_code(link),
        attachment=b"" if url else archived_file(task, "report.html"),
    )


def _gate(task: Task, step: Step) -> Letter:
    lead = _("The study by %(owner)s waits for a decision, and does not go on without one.") % {"owner": task.owner}
    return _notice(task, str(task.workflow.step(step.name).label), lead, _("Open the study"))


def _escalation(task: Task, step: Step) -> Letter:
    lead = _("The study by %(owner)s stopped at “%(step)s”. What it has done is kept.")
    lead %= {"owner": task.owner, "step": task.workflow.step(step.name).label}
    return _notice(task, _("Needs attention"), lead, _("Open the study"), [step.error[:LONGEST_ERROR]])


def _approval(task: Task, held: list[Link]) -> Letter:
    lead = _("These recipients are outside the company. They get the report once a researcher approves.")
    addresses = [link.address for link in held]
    return _notice(task, _("Approve recipients"), lead, _("Decide"), addresses, reverse("approvals"))


def _renewal(task: Task, link: Link) -> Letter:
    lead = _("%(address)s asks for a new link, since theirs has expired.") % {"address": link.address}
    return _notice(task, _("New link wanted"), lead, _("Decide"), path=reverse("delivery", args=[task.pk]))


def _notice(task: Task, what: str, lead: str, action: str, details: list[str] | None = None, path: str = "") -> Letter:
    url = public(path or task.get_absolute_url())
    return Letter(
        subject=f"{what} · {task.title}",
        body=Summary(title=what, subtitle=task.title, lead=lead, points=[("", line) for line in details or []]),
        action=action,
        url=url,
        footnote="" if url else _("Open the dashboard, and find the study %(id)s.") % {"id": task.pk},
    )
