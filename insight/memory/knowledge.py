"""The knowledge base: what past tasks found, searched by meaning."""

from collections.abc import Sequence

import numpy as np
from django.db.models import QuerySet

from insight.memory.models import Entry
from insight.memory.rules import may_enter_knowledge
from insight.memory.vectors import nearest
from insight.workflow.models import DELIVERED, Task, locked
from tools.analysis.encoder import embed, unit
from tools.language import Label


def knowledge_add(task: Task, subject: Label, entries: Sequence[Entry]) -> int:
    """Replaces the task's entries with these unsaved ones, if the rules let it in. Returns how many entered."""
    if not entries or not may_enter_knowledge(task):
        return 0
    texts = [Label(en=f"{subject.en}: {entry.text}", zh=f"{subject.zh}: {entry.text_zh}") for entry in entries]
    for entry, vector in zip(entries, meanings(texts), strict=True):
        entry.task, entry.vector = task, vector
    with locked(task.pk) as current:
        task.knowledge.all().delete()
        return len(Entry.objects.bulk_create(entries)) if may_enter_knowledge(current) else 0


def knowledge_search(query: str, *, among: QuerySet[Task], limit: int = 10) -> list[tuple[float, Entry]]:
    """Nearest first, each with its cosine. `among` is what the asker may read."""
    return nearest(entries_of(among), embed([query])[0], limit)


def entries_of(tasks: QuerySet[Task]) -> QuerySet[Entry]:
    """Entries are written by a task's last step, and count once that has finished."""
    return Entry.objects.filter(task__in=tasks.filter(state=DELIVERED))


def meanings(texts: Sequence[Label]) -> np.ndarray:
    """Halfway between each text's two wordings, so that a query in either language comes near."""
    return unit(embed([text.en for text in texts]) + embed([text.zh for text in texts]))
