"""Load and probes for the rows that need more than a request."""

import threading
import time
from contextlib import contextmanager

from django.db import connection
from django.db.models import F

from insight.workflow.models import Step


@contextmanager
def streaming(client, tasks):
    """A stream for each task, whose count changes four times a second, as a busy step's does."""

    over, events = threading.Event(), dict.fromkeys(tasks, 0)

    def listen(task):
        while not over.is_set():
            with client.stream("GET", f"/studies/{task.pk}/progress/") as response:
                for line in response.raise_for_status().iter_lines():
                    events[task] += line == "event: progress"
                    if over.is_set():
                        break

    def work():
        while any(listener.is_alive() for listener in listeners):
            Step.objects.filter(task__in=tasks, status="running").update(done=F("done") + 1)
            time.sleep(0.25)

    listeners = [threading.Thread(target=listen, args=[task], daemon=True) for task in tasks]
    threads = [*listeners, threading.Thread(target=work, daemon=True)]
    for thread in threads:
        thread.start()
    while not all(events.values()):
        assert all(listener.is_alive() for listener in listeners), "a stream failed"
        time.sleep(0.1)
    yield
    over.set()
    for thread in threads:
        thread.join()


def timing_transactions(lengths):
    def watch(execute, sql, *rest):
        if sql.startswith("BEGIN"):
            began = time.perf_counter()
            result = execute(sql, *rest)
            connection.run_on_commit.append((set(), lambda: lengths.append(time.perf_counter() - began), False))
            return result
        return execute(sql, *rest)

    return connection.execute_wrapper(watch)
