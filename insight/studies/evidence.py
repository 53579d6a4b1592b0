"""Storing sets of records, and reading them back. A set never changes, so its id is a safe key for a cache."""

import threading
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any
from weakref import WeakValueDictionary

from django.db import connection, transaction
from django.db.models import Exists, Model, OuterRef
from django.dispatch import receiver

from agents.artifacts import Scope
from agents.collection import CodedPosts, CodedReviews, sets_in
from agents.study import SharedEvidence
from agents.voc import LARGE_RECORDS
from insight.heap import give_back_memory
from insight.studies.models import EvidenceRow, EvidenceSet, MentionRow
from insight.workflow.models import Step, Task, rested
from tools.records import Evidence, Mention, Record

ROWS_A_TRANSACTION = 1000  # SQLite has one writer, so each must be short
STUDIES_CACHED = 2  # a worker in another process never hears that a task rests
MENTION_FIELDS = ("aspect", "polarity", "field", "start", "end", "confidence")

_cached: dict[tuple[str, tuple[str, ...]], list[Evidence]] = {}
_loading: WeakValueDictionary[str, Any] = WeakValueDictionary()  # a task's steps wait for one load
_changing = threading.Lock()


def evidence_store(step: Step, records: Sequence[Record]) -> str:
    key = EvidenceSet.objects.create(step=step).pk
    ordered = sorted(records, key=lambda record: record.id)
    rows = ((key, r.id, r.kind, r.model_dump_json(exclude_none=True, exclude={"mentions"})) for r in ordered)
    _insert(EvidenceRow, ("set_id", "evidence_id", "kind", "data"), rows)
    mentions = (
        (key, record.id, *(getattr(mention, name) for name in MENTION_FIELDS))
        for record in ordered
        if isinstance(record, Evidence)
        for mention in record.mentions
    )
    _insert(MentionRow, ("set_id", "evidence_id", *MENTION_FIELDS), mentions)
    return key


def records_in(sets: Sequence[str], kind: str) -> list[Record]:
    rows = EvidenceRow.objects.filter(set__in=sets_in(sets), kind=kind).values_list("data", flat=True)
    return sorted(map(Record.model_validate_json, rows), key=lambda record: record.id)


def records_left(reference: str, kind: str, without: str, window: slice) -> list[Record]:
    done = EvidenceRow.objects.filter(set=without, evidence_id=OuterRef("evidence_id"))
    rows = EvidenceRow.objects.filter(~Exists(done), set=reference, kind=kind).order_by("evidence_id")
    return [Record.model_validate_json(data) for data in rows.values_list("data", flat=True)[window]]


def records_named(sets: Sequence[str], ids: Sequence[str]) -> list[Record]:
    rows = EvidenceRow.objects.filter(set__in=sets_in(sets), evidence_id__in=ids).order_by("evidence_id")
    return [Record.model_validate_json(data) for data in rows.values_list("data", flat=True)]


def evidence_sets(task: Task) -> list[str]:
    if (scope := task.latest(Scope)) and scope.recoding:
        return [scope.recoding.records]
    return sets_in([task.artifact(CodedReviews).records, task.artifact(CodedPosts).records])


def study_evidence(task: Task) -> list[Evidence]:
    return evidence_in(task.pk, evidence_sets(task))


def evidence_by_id(task: Task) -> dict[str, Evidence]:
    return {record.id: record for record in study_evidence(task)}


def evidence_in(task_id: str, sets: Sequence[str]) -> list[Evidence]:
    """Ordered by id. The same list is handed to every caller in this process, until the task rests."""
    key = (task_id, tuple(sets))
    with _changing:
        loading = _loading.setdefault(task_id, threading.Lock())
    with loading:
        if (evidence := _cached.get(key)) is None:
            _make_room(EvidenceRow.objects.filter(set__in=sets).count() > LARGE_RECORDS)
            evidence = _cached[key] = SharedEvidence(load_evidence(sets))
        return evidence


def _make_room(large: bool) -> None:
    """For one large study and a few small ones, so that small ones never push a large one out."""
    alike = [key for key, held in _cached.copy().items() if (len(held) > LARGE_RECORDS) == large]
    for oldest in alike if large else alike[: 1 - STUDIES_CACHED]:
        _cached.pop(oldest, None)


def load_evidence(sets: Sequence[str]) -> list[Evidence]:
    mentions = defaultdict(list)
    for row in MentionRow.objects.filter(set__in=sets_in(sets)).order_by("pk").values("evidence_id", *MENTION_FIELDS):
        mentions[row["evidence_id"]].append(Mention.model_validate(row))
    rows = EvidenceRow.objects.filter(set__in=sets_in(sets)).values_list("data", flat=True)
    evidence = sorted(map(Evidence.model_validate_json, rows), key=lambda record: record.id)
    for record in evidence:
        record.mentions = mentions[record.id]
    return evidence


@receiver(rested)
def _release(sender: str, **_: Any) -> None:
    released = [_cached.pop(key, None) is not None for key in list(_cached) if key[0] == sender]
    if any(released) and not _cached:
        give_back_memory()


def _insert(model: type[Model], columns: Sequence[str], rows: Iterable[tuple[Any, ...]]) -> None:
    """Several times as fast as `bulk_create`, which builds a model for each row."""
    quote = connection.ops.quote_name
    target = f"{quote(model._meta.db_table)} ({', '.join(map(quote, columns))})"
    for batch in _batches(iter(rows)):
        with transaction.atomic(), connection.cursor() as cursor:
            if connection.vendor == "postgresql":
                _copy(cursor, target, batch)
            else:
                cursor.executemany(f"INSERT INTO {target} VALUES ({', '.join(['%s'] * len(columns))})", batch)


def _copy(cursor: Any, target: str, rows: Iterable[tuple[Any, ...]]) -> None:
    """Spares PostgreSQL a statement for each row."""
    with connection.wrap_database_errors, cursor.copy(f"COPY {target} FROM STDIN") as copy:
        for row in rows:
            copy.write_row(row)


def _batches(rows: Iterator[tuple[Any, ...]]) -> Iterator[list[tuple[Any, ...]]]:
    while batch := list(islice(rows, ROWS_A_TRANSACTION)):
        yield batch
