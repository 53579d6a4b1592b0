"""Which study a question is about."""

import re
from collections import Counter

from agents.desk.words import heard
from insight.accounts.models import User
from insight.desk.access import studies_for, written_for
from insight.desk.remembering import memories_of, profile_of, strength
from insight.memory.knowledge import knowledge_search
from insight.workflow.models import Task
from tools.keywords.matching import Matcher

CONSIDERED, MOST_CHOICES = 300, 5
STUDY_ID = re.compile(r"(?<![0-9a-z])[0-9a-f]{12}(?![0-9a-z])")


def studies_named(user: User, text: str) -> list[Task]:
    """By id, or else the newest of each category and marketplace that the text names."""
    text, readable = heard(text), written_for(user)
    if by_id := list(readable.filter(pk__in=STUDY_ID.findall(text)[:MOST_CHOICES])):
        return by_id
    newest = _newest(user)
    named = [task for task in newest if Matcher(_names(task)).finds(text)]
    longest = [task for task in named if not any(task.title in o.title != task.title for o in named)]
    return longest or [task for task in newest if Matcher(task.title.split()[-1:]).finds(text)]


def default_study(user: User, question: str) -> Task | None:
    """For a program, which cannot be asked which: the latest that the question names, or else the latest of all."""
    named = next(iter(studies_named(user, question)), None)
    return named or written_for(user).first() or studies_for(user).filter(withdrawn=None).first()


def studies_meant(user: User, question: str, last: Task | None) -> list[Task]:
    """One if it is clear, and otherwise the likeliest, to choose from."""
    named = studies_named(user, question)
    if last and (not named or last in named):
        return [last]
    usual = studies_named(user, category) if (category := profile_of(user).get("category")) else []
    found = named or usual or _newest(user)
    return _likeliest(user, question, found) if len(found) > 1 else found


def _newest(user: User) -> list[Task]:
    found: dict[tuple[str, str], Task] = {}
    for task in written_for(user).defer("pins")[:CONSIDERED]:
        found.setdefault((task.title.casefold(), task.input["brief"]["marketplace"]), task)
    return list(found.values())


def _names(task: Task) -> list[str]:
    return [task.title, *filter(None, [task.input["brief"].get("category_zh")])]


def _likeliest(user: User, question: str, studies: list[Task]) -> list[Task]:
    """Those that the user asked about lately, then those whose findings are nearest."""
    scores: Counter[str | None] = Counter()
    for cosine, entry in reversed(knowledge_search(question, among=written_for(user))):
        scores[entry.task_id] = round(100 * cosine)
    for memory in memories_of(user).defer("vector").order_by("-used")[:CONSIDERED]:
        scores[memory.task_id] += round(100 * strength(memory))
    return sorted(studies, key=lambda task: -scores[task.pk])[:MOST_CHOICES]
