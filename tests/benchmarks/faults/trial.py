"""An undisturbed study, then many under faults. Import it once Django is set up."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

from django.db import connection

from insight.accounts.models import User
from insight.reports.delivery.outbox import waiting
from insight.reports.models import Message, Sending
from insight.workflow.engine import advance
from insight.workflow.models import Task
from tests.benchmarks.faults import checks
from tests.benchmarks.faults.chaos import Chaos
from tests.benchmarks.faults.people import Person
from tests.insight.waiting import at_rest, until


def trial(cluster, outside, options):
    """Yields each check's words, and whether it passed."""
    checks.audit_replies()
    reference, *people = (Person.create(f"pm{number}") for number in range(options.studies + 1))
    probes = {} if options.short else {name: _probe(name) for name in ("frozen", "fatal")}
    _run([reference], cluster, options, threading.Event())
    undisturbed = outside.purchases()
    if probes:
        yield checks.lost_lease(at_rest(probes["frozen"]))
    chaos = _disturbed(people, cluster, options)
    yield (
        ", ".join(f"{name.replace('_', ' ')}: {n}" for name, n in sorted(chaos.counts.items())),
        len(chaos.counts) == 6,
    )
    yield checks.reports(reference, people)
    yield checks.decisions(reference, people)
    yield checks.escalations(people)
    yield checks.purchases(undisturbed, outside.purchases(), len(people))
    _wait_for_mail()
    yield checks.mail(outside.mailbox, people, chaos.kills)
    yield checks.standstill(people, chaos.kills)
    if probes:
        yield checks.fatal_step(at_rest(probes["fatal"]))


def _probe(name):
    task = Task.objects.create(workflow_name=name, title=name, owner=User.objects.create(username=name))
    advance(task.pk)
    return task


def _disturbed(people, cluster, options):
    chaos = Chaos(cluster, options.seed, over := threading.Event())
    with ThreadPoolExecutor() as threads:
        faults = [threads.submit(chaos.strike, options.gap, options.rounds), threads.submit(chaos.copy_messages)]
        _run(people, cluster, options, over)
    for each in faults:
        each.result()
    connection.close()
    return chaos


def _run(people, cluster, options, over):
    def work(person):
        with closing(connection):
            person.see_through(cluster.address, over)

    threads = ThreadPoolExecutor(options.at_once)
    try:
        list(threads.map(work, people, timeout=options.patience))
    finally:
        over.set()
        threads.shutdown(cancel_futures=True)


def _wait_for_mail():
    until(lambda: not waiting().exists(), seconds=60)
    if Message.objects.filter(status=Sending.BEGUN).exists():
        time.sleep(2)
