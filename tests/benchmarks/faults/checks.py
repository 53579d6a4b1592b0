"""What must hold afterwards. Each check gives its figures in words, and whether it passed."""

from collections import Counter
from datetime import timedelta

from django.conf import settings
from django.db import connection

from insight.reports.archive import archived_file
from insight.reports.exports import EXPORTS
from insight.reports.models import Message, Sending, Topic
from insight.tracing.models import Span
from insight.workflow.models import Decision, Step, Task
from tests.benchmarks.faults.probes import tries
from tests.insight.workflow.toy import Note

COMPARED = ("report.json", "report.md", "evidence.jsonl")
LONGEST_STANDSTILL = timedelta(seconds=60)

# Storing a reply where one is stored means that it was bought again. A run's id and a provider's standing do change.
AUDIT = """
CREATE TABLE overwritten (task_id text);
CREATE FUNCTION note_overwrite() RETURNS trigger LANGUAGE plpgsql AS
  $$ BEGIN INSERT INTO overwritten VALUES (OLD.task_id); RETURN NEW; END $$;
CREATE TRIGGER audit AFTER UPDATE ON workflow_paidreply FOR EACH ROW
  WHEN (NOT OLD.body::jsonb ? 'standing' AND (OLD.body::jsonb - 'run' <> '{}' OR NEW.body::jsonb - 'run' = '{}'))
  EXECUTE FUNCTION note_overwrite();
"""


def audit_replies():
    with connection.cursor() as cursor:
        cursor.execute(AUDIT)


def reports(reference, people):
    wanted = _files(reference)
    same = sum(_files(person) == wanted for person in people)
    return f"Delivered with the undisturbed run's report: {same} of {len(people)}", same == len(people)


def decisions(reference, people):
    wanted, lost = _decided(reference), 0
    for person in people:
        kept = set(Decision.objects.filter(step__task=person.study).values_list("step", flat=True))
        lost += bool(person.confirmed - kept) or _decided(person) != wanted
    failed = sum(person.failed_requests for person in people)
    words = f"Gate decisions: {len(wanted) * len(people)}; studies that lost one: {lost}; requests repeated: {failed}"
    return words, len(wanted) >= 3 and not lost


def escalations(people):
    """Three kills that happen to meet one step look like a step that kills its worker."""
    reasons = [reason for person in people for reason in person.escalations]
    others = [reason for reason in reasons if "lost its worker" not in reason]
    steps = Step.objects.filter(task__workflow_name="study")
    again = (
        f"after a kill: {steps.filter(losses__gt=0).count()}, after an outage: {steps.filter(retries__gt=0).count()}"
    )
    words = f"Steps run again {again}; escalated by three kills: {len(reasons) - len(others)}, otherwise: {others or 0}"
    return words, not others


def purchases(undisturbed, everything, studies):
    """A call's span is stored before it is made, and ended after its reply is stored."""
    repeated, in_flight = Counter(), Counter()
    for request, count in everything.items():
        repeated[request[0]] += count - undisturbed[request] * (studies + 1)
    for kind, provider in Span.objects.filter(kind__in=["model", "service"], ended=None).values_list(
        "kind", "provider"
    ):
        in_flight[provider if kind == "service" else kind] += 1
    with connection.cursor() as cursor:
        cursor.execute("SELECT count(*) FROM overwritten")
        (again,) = cursor.fetchone()
    words = (
        f"Paid calls: {undisturbed.total() * studies}; stored replies bought again: {again}; "
        f"in flight at a kill: {in_flight.total()}, of which repeated: {repeated.total()}"
    )
    return words, not again and all(0 <= count <= in_flight[name] for name, count in repeated.items())


def mail(mailbox, people, kills):
    received = Counter(each["To"] for each in mailbox.mails)
    unsure = Message.objects.filter(status__in=[Sending.BEGUN, Sending.UNKNOWN])
    excused = set(unsure.filter(topic=Topic.REPORT).values_list("address", flat=True))
    missing = [person.boss for person in people if not received[person.boss]]
    sent = Counter(
        Message.objects.filter(status__in=[Sending.SENT, *unsure.values_list("status", flat=True)]).values_list(
            "address", flat=True
        )
    )
    repeated, failed = (received - sent).total(), Message.objects.filter(status=Sending.FAILED).count()
    words = (
        f"Emails: {received.total()}; repeated: {repeated}; failed: {failed}; in flight at a kill: {unsure.count()}; "
        f"reports that did not arrive: {len(missing)}"
    )
    return words, not repeated and not failed and set(missing) <= excused and not (unsure.count() and not kills)


def standstill(people, kills):
    longest = max(_longest_standstill(Task.objects.get(pk=person.study), kills) for person in people)
    return f"Longest standstill of a study: {longest.total_seconds():.0f} s", longest < LONGEST_STANDSTILL


def fatal_step(task):
    task.refresh_from_db()
    count = len(tries("fatal"))
    return f"A step that kills its worker: {task.state} after {count} tries", (task.state, count) == ("escalated", 3)


def lost_lease(task):
    kept, finished = task.latest(Note), task.spans.filter(error="").exclude(ended=None).count()
    words = f"A frozen worker and its successor: {finished} finished the step; kept: {kept and kept.text}"
    return words, finished == 2 and kept.text == "try 2"


def _files(person):
    task = Task.objects.get(pk=person.study)
    if task.state != "delivered" or {
        path.name for path in (settings.MEDIA_ROOT / "archive" / task.pk).iterdir()
    } != set(EXPORTS):
        return None
    return [archived_file(task, name).replace(task.pk.encode(), b"") for name in COMPARED]


def _decided(person):
    made = Decision.objects.filter(step__task=person.study, user__username=person.name)
    return list(made.values_list("step__name", "approved", "changes"))


def _longest_standstill(task, kills):
    """Neither at a gate nor in a step. A step that never ended counts up to the next kill, which may not be its own."""
    steps = task.spans.filter(kind="step").values_list("started", "ended")
    gates = task.steps.filter(decision__isnull=False).values_list("started", "finished")
    longest, busy_until = timedelta(), task.created
    for started, ended in sorted([*steps, *gates], key=lambda times: times[0]):
        longest = max(longest, started - busy_until)
        busy_until = max(busy_until, ended or next((kill for kill in kills if kill > started), started))
    return longest
