"""The definitions in the knowledge base. They ship with the program, so they are never out of step with it."""

from functools import cache

from agents.writer.draft import KANO
from agents.writer.logic import LOGICS
from tools import facets
from tools.language import LOCALES, Label
from tools.report.sentences import Sentence, say
from tools.report.wording import Wording

KANO_MEANINGS = {
    "must_be": say("Buyers take it for granted: a fault lowers their rating, and doing it well earns little."),
    "performance": say("Ratings rise when it is good and fall when it is bad."),
    "delighter": say("Buyers do not expect it: it raises their rating, and its absence costs little."),
    "indifferent": say("Buyers mention it, but it moves their rating neither way."),
}


@cache
def definitions() -> list[Label]:
    kano = [say("KANO class: {name}. {meaning}", name=KANO[key], meaning=text) for key, text in KANO_MEANINGS.items()]
    return [*map(_in_both, [*kano, *map(_logic, LOGICS)])]


def _logic(key: str) -> Sentence:
    name, (aim, wording) = facets.label("logic", key), LOGICS[key]
    return say("Purchase logic: {name}. Buyers pay to {aim}. Stress {wording}.", name=name, aim=aim, wording=wording)


def _in_both(sentence: Sentence) -> Label:
    return Label(**{language: Wording({}, language).text(sentence) for language in LOCALES})
