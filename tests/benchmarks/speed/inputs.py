"""What the features are timed on. Each is made at its first use, so that a feature can be timed alone."""

import csv
import random
import re
from datetime import timedelta
from functools import cached_property

from django.utils import timezone

from insight.accounts.models import User, local_owner
from insight.tracing.models import Span
from insight.workflow.models import Task
from tests.insight.program import REVIEWS
from tests.insight.studies.staged import coded_study, many, staged, unsaved

CATEGORY, FEW, TRACED = "earphones", 200, 40


def drawn(source, target, count):
    with source.open(encoding="utf-8", newline="") as file, target.open("w", encoding="utf-8", newline="") as copy:
        header, *rows = csv.reader(file)
        csv.writer(copy).writerows([header, *random.Random(0).sample(rows, count)])
    return target


class Inputs:
    def __init__(self, site, options):
        self.site, self.options, self.owner, self._studies = site, options, local_owner(), {}

    @cached_property
    def files(self):
        """Real reviews, small and large, from two files that no other benchmark of speed reads."""
        large = self.options.real
        sources = {"reviews_walmart_airpods2.csv": large // 15, "reviews_amazon_in_earphones.csv": large}
        folder = self.options.data / "corpora" / "earbuds"
        return {f"{n:,} real rows": drawn(folder / name, self.site.home / name, n) for name, n in sources.items()}

    @cached_property
    def long_file(self):
        """Distinct reviews of about 250 characters, dealt from the sample's sentences."""
        with REVIEWS.open(encoding="utf-8", newline="") as file:
            rows = list(csv.DictReader(file))
        sentences, chance = [part for row in rows for part in re.split(r"(?<=[.!?]) ", row["text"])], random.Random(0)
        with (path := self.site.home / "long.csv").open("w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, list(rows[0]))
            writer.writeheader()
            for number in range(self.options.rows):
                text = " ".join(chance.sample(sentences, 5))
                writer.writerow(chance.choice(rows) | {"review_id": f"R{number:012}", "text": text})
        return path

    def studies(self):
        """Small and large, coded by construction. Each is made in its turn, or the server's sweeper would start it."""
        for count in (FEW, self.options.reviews):
            if count not in self._studies:
                self._studies[count] = coded_study(self.owner, count)
            yield f"{count:,} reviews", self._studies[count]

    @cached_property
    def finished(self):
        for _, task in self.studies():
            if not Task.objects.get(pk=task.pk).ended:
                self.site.call("POST", f"/studies/{task.pk}/resume", json={})
                self.site.finish(task.pk)
        return dict(self.studies())

    @cached_property
    def listed(self):
        many([self.owner, *(User.objects.create(username=f"pm{n}") for n in range(19))], self.options.tasks, 20)
        return f"{self.options.tasks:,} studies"

    @cached_property
    def working(self):
        return [staged(self.owner, "review_coding", step={"total": 10**6}) for _ in range(self.options.streams)]

    @cached_property
    def traced(self):
        """The last of eight weeks of studies, and its first call."""
        for number in reversed(range(TRACED)):
            started = timezone.now() - timedelta(weeks=8) * number / TRACED
            times = {"started": started, "ended": started + timedelta(seconds=9), "seconds": 9}
            (task := unsaved(self.owner, state="delivered", ended=times["ended"])).save()
            for work in (step for stage in task.workflow.stages for step in stage.steps):
                step = task.spans.create(kind="step", name=work.name, limit=120, **times)
                agent = task.spans.create(kind="agent", name="S3", agent="S3", parent=step, **times)
            call = {"task": task, "parent": agent, "kind": "service", "agent": "S3", "provider": "TikHub", **times}
            calls = Span.objects.bulk_create(Span(name="search", cost=0.01, **call) for _ in range(self.options.calls))
        return task, calls[0]
