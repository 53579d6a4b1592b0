import os
import time

from celery import Celery

from insight.workflow import queues

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "insight.settings")

app = Celery(
    "insight",
    task_queues={name: {"routing_key": name} for name in queues.QUEUES},
    task_default_queue=queues.QUICK,
    task_routes=[queues.route],
)
app.config_from_object("django.conf:settings", namespace="CELERY")
app.set_default()

_probe = app.task(queues.note_probe, name="insight.workflow.probe", ignore_result=True)


def probe(queue: str) -> None:
    queues.note_probe(queue, "sent", now := time.time())
    _probe.apply_async([queue, "taken", now], queue=queue)
