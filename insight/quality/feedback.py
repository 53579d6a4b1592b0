"""A reader's feedback on a report becomes a bad case, whichever way it came."""

from datetime import timedelta

from django.utils import timezone
from django.utils.translation import gettext as _

from agents.writer import Manuscript
from insight.accounts.models import User
from insight.quality.cases import origin_of
from insight.quality.models import BadCase, Channel, Source
from insight.tracing.excerpts import legible
from insight.workflow.models import Task, locked
from tools.errors import InsightError
from tools.language import Language
from tools.report.slots import block_slots
from tools.report.tree import Block, Report, walk
from tools.report.wording import Wording

LONGEST_FEEDBACK = 4000
MOST_A_DAY = 100  # from one sender, on one report
LONGEST_NAME = 300


def feedback_add(
    task: Task,
    *,
    text: str,
    channel: str,
    block_id: str = "",
    user: User | None = None,
    sender: str = "",
    message_id: str = "",
) -> BadCase:
    """The caller has checked who may read the task. A `message_id` that came before adds nothing."""
    if not (text := legible(text).strip()):
        raise InsightError(_("Write what is wrong or missing."))
    if len(text) > LONGEST_FEEDBACK:
        raise InsightError(_("Keep feedback within %(count)d characters.") % {"count": LONGEST_FEEDBACK})
    manuscripts = task.checkpoints(Manuscript).select_related("step")
    if not (written := manuscripts.first()):
        raise InsightError(_("This study has no report yet. Send feedback once it is written."))
    manuscript = manuscripts.latest("pk").load(Manuscript)  # with people's wording
    report = manuscript.report
    parts = walk(block_named(report, block_id)) if block_id else ()
    case = BadCase(
        task=task,
        **origin_of(written.step),
        source=Source.FEEDBACK,
        code="feedback",
        reason=text,
        failed_output="\n".join(filter(None, (block_text(report, part, "en") for part in parts)))
        or manuscript.markdown,
        channel=Channel(channel),
        block_id=block_id,
        user=user,
        sender=legible(user.get_username() if user else sender)[:LONGEST_NAME],
        message_id=legible(message_id)[:LONGEST_NAME],
    )
    return _saved_once(case)


def block_named(report: Report, block_id: str) -> Block:
    for block in report.blocks():
        if block.id == block_id:
            return block
    raise InsightError(_("The report has no such part. Open the report again, and choose one."))


def block_text(report: Report, block: Block, language: Language) -> str:
    return " · ".join(filter(None, map(Wording(report.facts, language, report.currency).text, block_slots(block))))


def _saved_once(case: BadCase) -> BadCase:
    with locked(case.task_id) as task:
        earlier = task.bad_cases.filter(source=Source.FEEDBACK)
        if case.message_id and (same := earlier.filter(message_id=case.message_id).first()):
            return same
        if earlier.filter(sender=case.sender, created__gt=timezone.now() - timedelta(days=1)).count() >= MOST_A_DAY:
            raise InsightError(_("You have sent much feedback on this report today. Send the rest tomorrow."))
        case.save()
        return case
