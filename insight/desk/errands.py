"""The tools that look beyond one study, with the asker's own permissions."""

from agents.amazon_keywords import Seen
from agents.desk.calls import Answer, Call, CannotAnswerError
from agents.llm import Ask, Image, ModelError
from insight.desk.access import studies_for
from insight.desk.choosing import studies_named
from insight.desk.ledgers import ledger_of, may_use_models
from insight.desk.models import Turn
from insight.workflow.gateway import gateway_of
from tools.report.sentences import say

MOST_STUDIES = 5


def status_for(turn: Turn) -> Answer:
    """The user's unfinished studies and the one in hand, or else their latest."""
    readable = studies_for(turn.user)
    unfinished = readable.filter(owner=turn.user, ended=None).values_list("pk", flat=True)[:MOST_STUDIES]
    keys = list(dict.fromkeys([*unfinished, *filter(None, [turn.task_id])]))
    latest = readable.filter(owner=turn.user).first() or readable.first()
    if not (keys := keys or ([latest.pk] if latest else [])):
        raise CannotAnswerError(say("You have no study yet."))
    return Answer(lines=[say("This is where they stand now.")], studies=keys)


def photo_for(turn: Turn, photo: Image | None) -> Answer:
    if not photo:
        raise CannotAnswerError(say("Add a photo to the question."))
    if not may_use_models(None) or not (gateway := gateway_of(ledger_of(turn), lambda done, total: None)):
        raise CannotAnswerError(say("Only a language model can read a photo. Name the product instead."))
    try:
        category = gateway.ask(Ask("name_photo", Seen, max_tokens=600, images=[photo])).category
    except ModelError as error:
        raise CannotAnswerError(say("The photo was not read: {cause}.", cause=error.cause)) from error
    if not category:
        raise CannotAnswerError(say("I see no product in the photo."))
    studies = [task.pk for task in studies_named(turn.user, category)[:MOST_STUDIES]]
    offer = None if studies or not turn.user.starts_tasks else Call(tool="new_study", name=category)
    return Answer(
        lines=[say("The photo shows this kind of product: {name}.", name=category)], studies=studies, offer=offer
    )
