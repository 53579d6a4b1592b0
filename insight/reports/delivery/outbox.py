"""Sending what is due. A message goes again by itself only where the last attempt is known to have failed."""

import logging
import threading
from datetime import timedelta

from django.conf import settings
from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from insight.language import speaking
from insight.logs import tracing
from insight.reports.delivery.failures import UnconfirmedError
from insight.reports.delivery.feishu import feishu_send
from insight.reports.delivery.folder import mail_folder
from insight.reports.delivery.letters import language_of, letter_for
from insight.reports.delivery.mail import mail_send
from insight.reports.models import Message, Sending, Topic
from insight.workflow.models import CANCELLED, DELIVERED
from insight.workflow.outages import OUTAGES, patiently
from tools.errors import InsightError, TransientError

LONGEST_ATTEMPT = timedelta(minutes=5)
logger = logging.getLogger(__name__)
_sending = threading.Lock()  # a slow mail server holds up one thread, not one for each tick


def send_due(**only: str) -> None:
    """A command gives its `task`: its settings may not be those of the server, whose messages these also are."""
    if not _sending.acquire(blocking=False):
        return
    try:
        if (lost := Message.objects.filter(status=Sending.BEGUN, due__lte=timezone.now())).exists():
            lost.update(status=Sending.UNKNOWN, error="The program stopped while it was sending this.")
        for message_id in list(waiting().filter(due__lte=timezone.now(), **only).values_list("pk", flat=True)):
            if message := _claim(message_id):
                with tracing(message.task.trace_id if message.task else ""):
                    _attempt(message)
    finally:
        _sending.release()


def waiting() -> QuerySet[Message]:
    """A report stays in until its study is delivered."""
    ready = ~Q(topic=Topic.REPORT) | Q(task__state__in=[DELIVERED, CANCELLED])
    return Message.objects.filter(ready, status=Sending.DUE)


def stuck() -> QuerySet[Message]:
    return Message.objects.filter(status__in=[Sending.FAILED, Sending.UNKNOWN], task__isnull=False)


def message_retry(message: Message) -> None:
    """A person's decision, who knows that an unconfirmed message may have arrived."""
    unsent = Message.objects.filter(pk=message.pk, status__in=[Sending.FAILED, Sending.UNKNOWN, Sending.FILED])
    if not unsent.update(status=Sending.DUE, attempts=0, error="", due=timezone.now()):
        raise InsightError(_("This message is already sent, or on its way."))


def _claim(message_id: int) -> Message | None:
    row, now = Message.objects.filter(pk=message_id), timezone.now()
    claimed = row.filter(status=Sending.DUE, due__lte=now).update(status=Sending.BEGUN, due=now + LONGEST_ATTEMPT)
    return patiently(row.select_related("task", "link", "step").get) if claimed else None


def _attempt(message: Message) -> None:
    message.attempts += 1
    try:
        message.status, message.error = _send(message), ""
    except InsightError as error:
        _note_failure(message, error)
    except OUTAGES:  # while it was being worded, so nothing has gone out
        message.status, message.due = Sending.DUE, timezone.now()
    except Exception as error:
        logger.exception("Message %s failed", message.pk)
        message.status, message.error = Sending.FAILED, f"It failed unexpectedly ({type(error).__name__}). See the log."
    patiently(lambda: message.save(update_fields=["status", "attempts", "due", "error"]))


def _send(message: Message) -> Sending:
    with speaking(language_of(message.task)):
        if not (letter := letter_for(message)):
            return Sending.NEEDLESS
        if not message.address:
            feishu_send(letter)
            return Sending.SENT
        mail_send(letter, message.address)
        return Sending.FILED if mail_folder() else Sending.SENT


def _note_failure(message: Message, error: InsightError) -> None:
    logger.warning("Message %s, attempt %s: %s", message.pk, message.attempts, error)
    message.error, pauses = str(error), settings.SEND_RETRY_SECONDS[message.attempts - 1 :]
    if isinstance(error, TransientError) and pauses:
        message.status, message.due = Sending.DUE, timezone.now() + timedelta(seconds=pauses[0])
    else:
        message.status = Sending.UNKNOWN if isinstance(error, UnconfirmedError) else Sending.FAILED
