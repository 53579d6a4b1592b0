"""The study's nine steps and three gates as its page shows them. Each gathers one or more of the engine's steps."""

import datetime
from dataclasses import dataclass
from typing import TYPE_CHECKING

from django.db.models import Max
from django.utils.translation import gettext_lazy as _

from insight.workflow.models import Status, Task
from insight.workflow.progress import URGENCY, Line, lines
from tools.analysis.fitting import STEPS as FITTING_STAGES

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

# A gate has no number. An engine step that is not named here goes with the one before it.
ENTRIES = [
    (1, _("Check the input"), ["intake"]),
    (2, _("Find keywords and products"), ["amazon_keywords"]),
    (3, _("Write search terms"), ["social_keywords"]),
    (None, _("Confirm the scope"), ["keyword_gate"]),
    (4, _("Collect posts"), ["social_collection"]),
    (5, _("Collect and analyse reviews"), ["plan", "review_coding", "chunks"]),
    (6, _("Compare sources and draft personas"), ["post_coding", "scope"]),
    (None, _("Confirm the personas"), ["persona_gate"]),
    (7, _("Write the report"), ["writing"]),
    (8, _("Draw the page"), ["rendering"]),
    (9, _("Audit the report"), ["evaluation"]),
    (None, _("Sign off"), ["final_gate"]),
]
FILES, PRODUCTS = _("%(done)s of %(total)s files"), _("%(done)s of %(total)s products")
REVIEWS, POSTS = _("%(done)s of %(total)s reviews"), _("%(done)s of %(total)s posts")
CALLS, FITTING = _("%(done)s of %(total)s model calls"), _("Learning the aspects: stage %(done)s of %(total)s")
COLLECTED = {"intake": FILES, "review_collection": PRODUCTS, "social_collection": POSTS}
PARTS = _("%(done)s of %(total)s batches")
CODED = {"review_coding": REVIEWS, "post_coding": POSTS}


@dataclass(frozen=True)
class Entry:
    number: int | None
    label: "StrOrPromise"
    lines: list[Line]
    task: Task
    last_call: datetime.datetime | None  # when the newest model call in flight began

    @property
    def status(self) -> str:
        statuses = {Status(line.status) for line in self.lines}
        status = min(statuses, key=URGENCY.index)
        if self.task.ended and status != Status.DONE:
            return Status.PENDING
        between_steps = status in (Status.QUEUED, Status.PENDING) and Status.DONE in statuses
        return Status.RUNNING if between_steps and not self.task.resting else status

    @property
    def seconds(self) -> int:
        return round(sum(line.seconds for line in self.lines if not line.is_gate))

    @property
    def start(self) -> str | None:
        """The engine step from which it can run again, once that was reached."""
        first = self.lines[0]
        return first.name if any(row.started for row in first.rows) else None

    @property
    def activities(self) -> list[str]:
        running = (line for line in self.lines if line.status == Status.RUNNING)
        return [text for line in running if (text := self._count(line) or self._part(line))]

    @property
    def retries(self) -> list[str]:
        return [line.retrying for line in self.lines if line.retrying and not self.task.resting]

    def _part(self, line: Line) -> str:
        return line.label if len(self.lines) > 1 else ""

    def _count(self, line: Line) -> str:
        """A finished count is not shown: the step has gone on to something else."""
        if line.done >= line.total:
            return ""
        return str(self._unit(line)) % {"done": f"{line.done:,}", "total": f"{line.total:,}"}

    def _unit(self, line: Line) -> "StrOrPromise":
        """Steps report bare counts. What they count follows from the step, and from whether it is asking a model."""
        if line.in_parts:
            return PARTS
        if line.name in COLLECTED:
            return COLLECTED[line.name]
        began = line.rows[0].started
        if line.name not in CODED or (self.last_call and began and self.last_call >= began):
            return CALLS
        return FITTING if line.total == FITTING_STAGES else CODED[line.name]


def outline(task: Task) -> list[Entry]:
    last_call = task.spans.filter(kind="model", seconds=None).aggregate(at=Max("started"))["at"]
    entries = [Entry(number, label, [], task, last_call) for number, label, _names in ENTRIES]
    starts = {name: entry for entry, (*_shown, names) in zip(entries, ENTRIES, strict=True) for name in names}
    entry = entries[0]
    for line in lines(task):
        entry = starts.get(line.name, entry)
        entry.lines.append(line)
    return entries
