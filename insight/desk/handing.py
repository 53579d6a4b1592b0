"""Handing a question to a researcher, and learning from their reply."""

from dataclasses import asdict

from django.db import transaction
from django.urls import reverse
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from agents.desk.calls import Call
from agents.desk.routing import ON_EVIDENCE
from insight.accounts.models import User, locked_user
from insight.desk.dossiers import report_version
from insight.desk.models import Cause, Handover, Turn
from insight.desk.remembering import turn_remember
from insight.memory.lessons import lesson_add
from insight.memory.vectors import nearest
from insight.reports.delivery.queue import News, announce, queue, researchers
from insight.reports.models import Topic
from insight.workflow.models import Task
from tools.analysis import embed
from tools.errors import InsightError
from tools.language import LOCALES

TOPIC = "desk"  # of its lessons
LONGEST_REPLY, MOST_OPEN = 4000, 20
# The cosine between two questions. The encoder finds "noise" and "weight" alike, so their calls must agree too.
SAME_CALL, SAME_WORDS = 0.7, 0.9


def hand_over(turn: Turn, cause: Cause, *, about: Turn, suggested: str) -> bool:
    """`about` holds the question. False if the user has too many waiting; one that waits is not sent twice."""
    asked = {"task": turn.task, "question": about.question, "call": _read_as(about.call)}
    fields = {"vector": embed([about.question])[0], "version": report_version(turn.task) if turn.task else None}
    with locked_user(turn.user_id) as user:
        waiting = user.handovers.filter(replied=None)
        if waiting.filter(**asked).update(turn=turn):
            return True
        if waiting.count() >= MOST_OPEN:
            return False
        handover = user.handovers.create(turn=turn, cause=cause, suggested=suggested, **asked, **fields)
        path = reverse("desk:handover", args=[handover.pk])
        news = News(_("A question waits for a researcher"), handover.get_cause_display(), path=path)
        announce(f"handover {handover.pk}", news, researchers())
    return True


def handover_reply(handover: Handover, *, user: User, reply: str, approved: bool) -> None:
    if not 0 < len(reply := reply.replace("\r\n", "\n").strip()) <= LONGEST_REPLY:
        raise InsightError(_("Write a reply of at most %(count)d characters.") % {"count": LONGEST_REPLY})
    occasion = f"handover {handover.pk}"
    with transaction.atomic():
        handover.seen &= reply == handover.reply
        if handover.task and (reply != handover.reply or not approved):
            handover.task.lessons.filter(topic=TOPIC, occasion=occasion).delete()
        handover.reply, handover.approved, handover.replied_by, handover.replied = reply, approved, user, timezone.now()
        handover.save(update_fields=["seen", "reply", "approved", "replied_by", "replied"])
        _tell(handover)
    if turn := handover.turn:
        turn.question = handover.question
        turn_remember(turn, about=handover.call or handover.question, said=reply)
    if approved and handover.task and handover.suggested not in ("", reply):
        lesson_add(handover.task, topic=TOPIC, occasion=occasion, mistake=handover.suggested, correction=reply)


def learned_reply(user: User, task: Task | None, question: str, call: Call) -> Handover | None:
    """The user may read `task`. A reply that belongs to no study could name any, so it serves its own asker alone."""
    scope = {"task": task, "version": report_version(task)} if task else {"task": None, "user": user}
    rows = Handover.objects.filter(approved=True, call=_read_as(call), **scope)
    if not rows.exists():
        return None
    needed, near = SAME_CALL if _read_as(call) else SAME_WORDS, nearest(rows, embed([question])[0], 3)
    return max((row for cosine, row in near if cosine >= needed), key=lambda row: row.pk, default=None)


def _read_as(call: Call | None) -> str:
    return str(call) if call and call.tool in (*ON_EVIDENCE, "persona", "report", "manual") else ""


def _tell(handover: Handover) -> None:
    """With no word of the question or the reply, since a message outlives their deletion."""
    if (turn := handover.turn) and handover.user.email:
        with translation.override(translation.to_language(LOCALES[turn.spoken])):
            news = News(
                _("A researcher has answered your question"), _("Read it at the Ask desk."), path=reverse("desk:desk")
            )
        queue(None, Topic.NEWS, f"reply {handover.pk}", [handover.user.email], news=asdict(news))
