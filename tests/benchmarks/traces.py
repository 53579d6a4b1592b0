"""Times the pages of tracing on made-up spans, in a new INSIGHT_HOME: python -m tests.benchmarks.traces"""

import os
import statistics
import tempfile
import time
from datetime import timedelta

import django

STUDIES, CALLS = 40, 3000


def fill(owner):
    from django.utils import timezone

    from insight.tracing.models import Span
    from insight.workflow.models import Task

    for number in reversed(range(STUDIES)):
        started = timezone.now() - timedelta(weeks=8) * number / STUDIES
        times = {"started": started, "ended": started + timedelta(seconds=9), "seconds": 9}
        task = Task.objects.create(workflow_name="study", title="kettle", owner=owner, state="delivered")
        for work in (step for stage in task.workflow.stages for step in stage.steps):
            step = task.spans.create(kind="step", name=work.name, limit=120, **times)
            agent = task.spans.create(kind="agent", name="S3", agent="S3", parent=step, **times)
        call = {"task": task, "parent": agent, "kind": "service", "agent": "S3", "provider": "TikHub", "cost": 0.01}
        first, *_ = Span.objects.bulk_create(Span(name="TikHub search", **call, **times) for _ in range(CALLS))
    return task, first


def main():
    from django.core.management import call_command
    from django.test import Client

    from insight.accounts.models import Role, User

    call_command("migrate", verbosity=0)
    call_command("createcachetable")
    task, call = fill(user := User.objects.create(username="timer", role=Role.RESEARCHER))
    client = Client(headers={"host": "localhost"})
    client.force_login(user)
    for path in f"/traces/{task.pk}/", f"/traces/{task.pk}/{call.pk}/calls/?order=slowest", "/traces/":
        times = []
        for _ in range(9):
            began = time.process_time()
            assert client.get(path).status_code == 200
            times.append(1000 * (time.process_time() - began))
        print(f"{path}: median {statistics.median(times):.0f} ms of CPU, first {times[0]:.0f} ms")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ |= {"INSIGHT_HOME": home, "DJANGO_SETTINGS_MODULE": "insight.settings"}
        os.environ |= {"DATABASE_URL": "", "REDIS_URL": ""}
        django.setup()
        main()
