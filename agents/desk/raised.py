"""The questions that a report raises, to offer before the first is asked."""

from collections.abc import Iterator

from agents.desk.dossier import Dossier
from agents.desk.routing import route
from agents.desk.toolbox import Reach, perform
from tools.facts.tags import value_of
from tools.language import Language
from tools.report.sentences import Slot, say
from tools.report.wording import Wording

MOST = 5


def questions_raised(dossier: Dossier, language: Language) -> list[str]:
    """Only those that the evidence can answer."""
    found: list[str] = []
    for question in map(Wording({}, language).text, _raised(dossier)):
        if len(found) < MOST and perform(route(question, dossier), Reach(dossier)).answered:
            found.append(question)
    return found


def _raised(dossier: Dossier) -> Iterator[Slot]:
    draft = dossier.draft
    for first in (draft.name(chain.signal.aspect) for chain in draft.fixable[:1]):
        yield say("Which product does best on {aspect}?", aspect=first)
        yield say("Are complaints about {aspect} rising?", aspect=first)
    for second in (draft.name(chain.signal.aspect) for chain in draft.fixable[1:2]):
        yield say("Who complains most about {aspect}?", aspect=second)
    for product in draft.analysis.products[:1]:
        yield say("How does {product} compare?", product=value_of(product))
    for chain in draft.strengths[:1]:
        yield say("Show me quotes that praise {aspect}", aspect=draft.name(chain.signal.aspect))
    yield say("What do people complain about most?")
