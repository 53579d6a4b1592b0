"""What a user does at the desk. Pages, the API and the command share these."""

import logging
import math
import threading
from contextlib import closing
from typing import IO

from django.db import connection, transaction
from django.utils import translation
from django.utils.translation import gettext as _

from agents.desk.screening import masked
from agents.terms import has_chinese
from insight.accounts.models import User
from insight.desk.answering import Answering
from insight.desk.ledgers import may_use_models
from insight.desk.models import Stage, Turn
from insight.language import page_language
from insight.quality.feedback import feedback_add
from insight.studies.photos import photo_read
from insight.workflow.models import Task
from insight.workflow.rates import seconds_to_wait
from tools.errors import InsightError
from tools.language import LOCALES, Language

LONGEST_MESSAGE, MOST_A_MINUTE = 4000, 30

logger = logging.getLogger(__name__)


class TooFastError(InsightError):
    def __init__(self, seconds: float) -> None:
        self.seconds = math.ceil(seconds)
        message = _("You asked more than %(most)d questions a minute. Wait %(seconds)d seconds.")
        super().__init__(message % {"most": MOST_A_MINUTE, "seconds": self.seconds})


def desk_ask(
    user: User, message: str, *, task: Task | None, product: str = "", photo: IO[bytes] | None = None, wait: bool = True
) -> Turn:
    """The caller has checked that the user may read `task`. Without `wait`, a language model's answer comes later."""
    if len(message.replace("\r\n", "\n")) > LONGEST_MESSAGE:
        raise InsightError(
            _("The message is over %(count)s characters. Shorten it.") % {"count": f"{LONGEST_MESSAGE:,}"}
        )
    if not (question := masked(message)[:LONGEST_MESSAGE] or (_("What is this?") if photo else "")):
        raise InsightError(_("The message is empty. Write a question."))
    if seconds := seconds_to_wait(f"desk:{user.pk}", MOST_A_MINUTE):
        raise TooFastError(seconds)
    image = photo_read(photo) if photo else None
    language: Language = "zh" if has_chinese(question) else page_language()
    turn = Turn.objects.create(user=user, task=task, question=question, language=language)
    answering = Answering(turn, product, image)
    if wait or not may_use_models(None):
        _answer(answering)
    else:
        threading.Thread(target=_answer_later, args=[answering], daemon=True).start()
    return turn


def offer_take(turn: Turn) -> None:
    """The user's click on an offer to file feedback. A second click files nothing."""
    offer = turn.answer.offer if turn.answer else None
    if offer and offer.tool == "feedback" and turn.task:
        with transaction.atomic():
            if Turn.objects.filter(pk=turn.pk, offer_taken=False).update(offer_taken=True):
                feedback_add(turn.task, text=offer.name, channel="web", user=turn.user)


def _answer(answering: Answering) -> None:
    try:
        with translation.override(translation.to_language(LOCALES[answering.turn.spoken])):
            answering.run()
    finally:
        Turn.objects.filter(pk=answering.turn.pk).update(stage=Stage.DONE)


def _answer_later(answering: Answering) -> None:
    with closing(connection):
        try:
            _answer(answering)
        except Exception:
            logger.exception("The question %s could not be answered", answering.turn.pk)
