"""Which corrections reach a study, and in what form its agents get them."""

from collections import Counter
from collections.abc import Iterable, Sequence

from django.db.models import Q, QuerySet

from agents.artifacts import Scope
from agents.brief import Brief
from agents.collection import CodedPosts, CodedReviews, search_name
from agents.context import ContextPack
from agents.edits import AspectChange
from agents.labels import Carried
from insight.accounts.permissions import tasks_for
from insight.labels.models import Correction, Kind, SpotCheck
from insight.memory.rules import not_teaching
from insight.workflow.models import Task
from insight.workflow.pins import pinned
from tools import analysis
from tools.facts.tags import family_of, value_of
from tools.keywords.matching import key
from tools.language import Label
from tools.records import Aspect

MOST_TEXTS, MOST_RENAMES = 2000, 200  # the newest
CODERS = (CodedReviews.__name__, CodedPosts.__name__)


def add_labels(task: Task, pack: ContextPack) -> None:
    if pack.output_schema.startswith(CODERS):
        pinned(task, _pin(pack.brief), lambda: _reaching(task, category_of(pack.brief)))
        pack.labels.guidance = _guidance(list(taken_up(task, pack.brief)))
    if scope := pack.artifacts.get(Scope.__name__):
        check = SpotCheck.objects.filter(scope=int(scope), applied=True).defer("result").first()
        pack.labels.spot_check = check.labels if check else None
        pack.labels.carried = _carried(taken_up(task, pack.brief))


def refresh_labels(task: Task, pack: ContextPack) -> None:
    """For a stored pack, after some of the corrections in it were deleted."""
    if pack.labels.guidance != analysis.Guidance():
        pack.labels.guidance = _guidance(list(taken_up(task, pack.brief)))
    if pack.labels.carried != Carried():
        pack.labels.carried = _carried(taken_up(task, pack.brief))


def category_of(brief: Brief) -> str:
    return key(name := search_name(brief)) or name


def taken_up(task: Task, brief: Brief) -> QuerySet[Correction]:
    """Those that the task pinned, even if they have been retired since."""
    return Correction.objects.filter(pk__in=task.pins.get(_pin(brief), []))


def standing() -> QuerySet[Correction]:
    return Correction.objects.filter(replaced=False).exclude(task__in=not_teaching())


def _pin(brief: Brief) -> str:
    """A task that goes back to gate 1 can become one of another category."""
    return f"labels:{category_of(brief)}"


def _reaching(task: Task, category: str) -> list[int]:
    """A pack holds their texts, and the task's owner can read its packs."""
    readable = Q(shared=True) | Q(task__in=tasks_for(task.owner, "read"))
    found = standing().filter(readable, category=category, retired=False).exclude(task=task)
    newest = found.order_by("-pk").values_list("pk", flat=True)
    return sorted([*newest.filter(kind=Kind.ASPECT)[:MOST_RENAMES], *newest.exclude(kind=Kind.ASPECT)[:MOST_TEXTS]])


def _carried(rows: QuerySet[Correction]) -> Carried:
    kinds = Counter(rows.values_list("kind", flat=True))
    renames = [*map(_change, rows.filter(kind=Kind.ASPECT))]
    heirs = _heirs(rows.exclude(kind=Kind.ASPECT).only("aspects"), renames).values()
    named = {aspect.name: Label(en=aspect.name, zh=aspect.name_zh) for aspect in heirs}
    return Carried(passages=kinds[Kind.PASSAGE], reviews=kinds[Kind.REVIEW], renames=renames, aspects=[*named.values()])


def _change(row: Correction) -> AspectChange:
    return AspectChange(old=row.was, new=row.aspects)


def _guidance(rows: Sequence[Correction]) -> analysis.Guidance:
    changes = [_change(row) for row in rows if row.kind == Kind.ASPECT]
    texts = [row for row in rows if row.kind != Kind.ASPECT]
    heirs = _heirs(texts, changes)
    return analysis.Guidance(
        revisions=[analysis.Revision(**dict(change.new[0]), replaces=change.old) for change in changes],
        corrections=[_correction(row, heirs) for row in texts],
        aspects=list({aspect.name: aspect for aspect in heirs.values()}.values()),
    )


def _heirs(rows: Iterable[Correction], changes: Sequence[AspectChange]) -> dict[str, Aspect]:
    described = {aspect["name"]: aspect for row in rows for aspect in row.aspects}
    return {name: _heir(Aspect(**given), changes) for name, given in described.items()}


def _heir(aspect: Aspect, changes: Sequence[AspectChange]) -> Aspect:
    """A correction follows its aspect through renames and merges, whichever study made them."""
    for change in changes:
        aspect = change.new[0] if aspect.name in change.old else aspect
    return aspect


def _correction(row: Correction, heirs: dict[str, Aspect]) -> analysis.Correction:
    opinions = (
        analysis.Opinion.model_validate({"aspect": heirs[value_of(tag)].name, "polarity": family_of(tag)})
        for tag in row.tags
    )
    return analysis.Correction(
        text=row.text, title=row.title or None, whole=row.kind == Kind.REVIEW, opinions=tuple(dict.fromkeys(opinions))
    )
