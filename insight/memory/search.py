"""One search over all that a user may read: entries, lessons and definitions."""

import re
from dataclasses import dataclass

from agents.levers import holds
from insight.accounts.models import User
from insight.accounts.permissions import tasks_for
from insight.memory.definitions import definitions
from insight.memory.knowledge import knowledge_search, meanings
from insight.memory.lessons import lessons_open_to
from insight.memory.models import Entry, Lesson
from insight.memory.vectors import nearest
from tools.analysis import embed
from tools.language import Label

LEAST_COSINE = 0.35


@dataclass(frozen=True)
class Hit:
    cosine: float
    entry: Entry | None = None
    lesson: Lesson | None = None
    definition: Label | None = None


def search_as(user: User, query: str, limit: int = 10) -> list[Hit]:
    vector, among = embed([query])[0], tasks_for(user, "read")
    defined = zip(meanings(definitions()) @ vector, definitions(), strict=True)
    hits = [
        *(Hit(cosine, entry=entry) for cosine, entry in knowledge_search(query, among=among, limit=limit)),
        *(Hit(cosine, lesson=lesson) for cosine, lesson in nearest(lessons_open_to(user), vector, limit)),
        *(Hit(1 if _names(query, text) else float(cosine), definition=text) for cosine, text in defined),
    ]
    return sorted((hit for hit in hits if hit.cosine >= LEAST_COSINE), key=lambda hit: -hit.cosine)[:limit]


def _names(query: str, definition: Label) -> bool:
    """The encoder does not know terms such as "delighter". A definition's first sentence is its name."""
    return any(holds(re.split("[.。]", text)[0], query) for text in (definition.en, definition.zh))
