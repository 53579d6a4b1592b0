"""A user's memory: 30 days of summaries and open questions, which fade unless used, and a lasting profile."""

import hashlib
from datetime import timedelta

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from insight.accounts.models import User
from insight.desk.access import still_open_to
from insight.desk.models import Kind, Memory, Turn
from insight.memory.vectors import nearest
from insight.workflow.models import Task
from tools.analysis import embed
from tools.report.citations import shortened

KEPT, HALF_LIFE, BOOST = timedelta(days=30), timedelta(days=7), 0.15
LONGEST, CONSIDERED, RECALLED, LEAST_COSINE = 600, 20, 3, 0.3


def strength(memory: Memory) -> float:
    return 1 if memory.kind == Kind.PROFILE else memory.weight * 0.5 ** ((timezone.now() - memory.used) / HALF_LIFE)


def memories_of(user: User) -> QuerySet[Memory]:
    return still_open_to(user, Memory.objects).exclude(_expired())


def profile_of(user: User) -> dict[str, str]:
    return dict(user.memories.filter(kind=Kind.PROFILE).values_list("key", "text"))


def fact_remember(user: User, key: str, value: str) -> None:
    _remember(user, None, Kind.PROFILE, key, value, value)


def turn_remember(turn: Turn, *, about: str, said: str | None) -> None:
    """`said` is None while the question is open. A later answer to the same replaces either."""
    key = hashlib.sha256(f"{turn.task_id} {about}".encode()).hexdigest()
    text = f"{shortened(turn.question, LONGEST // 3)} → {said}" if said else turn.question
    _remember(turn.user, turn.task, Kind.SUMMARY if said else Kind.OPEN, key, shortened(text, LONGEST), turn.question)


def recalled(user: User, task: Task, question: str) -> list[Memory]:
    """Of this study alone, since another may not have been cleared for a language model. Each counts as used."""
    rows = memories_of(user).filter(task=task).exclude(kind=Kind.PROFILE)
    near = [pair for pair in nearest(rows, embed([question])[0], CONSIDERED) if pair[0] >= LEAST_COSINE]
    found = [memory for cosine, memory in sorted(near, key=lambda pair: -pair[0] * strength(pair[1]))[:RECALLED]]
    for memory in found:
        Memory.objects.filter(pk=memory.pk).update(weight=_boosted(memory), used=timezone.now())
    return found


@transaction.atomic
def forget_all(user: User) -> None:
    """An approved reply is the researcher's, and stays without the question's words."""
    user.memories.all().delete()
    user.handovers.filter(approved=False).delete()
    user.handovers.update(question="", seen=True)
    user.turns.all().delete()


def expire_memories() -> None:
    Memory.objects.filter(_expired()).delete()


def _remember(user: User, task: Task | None, kind: Kind, key: str, text: str, found_by: str) -> None:
    """To ask the same again is a use."""
    earlier, now = user.memories.filter(key=key).first(), timezone.now()
    fields = {"task": task, "kind": kind, "text": text, "vector": embed([found_by])[0], "used": now, "created": now}
    weight = max(1, _boosted(earlier)) if earlier else 1
    Memory.objects.update_or_create(user=user, key=key, defaults=fields | {"weight": weight})


def _boosted(memory: Memory) -> float:
    return strength(memory) + BOOST


def _expired() -> Q:
    return Q(created__lt=timezone.now() - KEPT) & ~Q(kind=Kind.PROFILE)
