"""A Celery worker and the scheduler's clocks, as threads of this process."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import Any

from celery.concurrency.base import apply_target
from celery.concurrency.thread import ApplyResult, TaskPool
from django.conf import settings

from insight.celery import app
from insight.workflow import tasks
from insight.workflow.queues import LARGE, QUICK
from insight.workflow.turns import yield_to_small_work

THREADS, QUICK_THREADS, LARGE_THREADS = 12, 4, 4
SWEEPS_BETWEEN_CLEANUPS = 360


class ThreadsByQueue(TaskPool):  # type: ignore[misc]
    """With one set of threads, the steps that wait for their heavy turn would soon hold them all."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._own = {
            QUICK: ThreadPoolExecutor(QUICK_THREADS),
            LARGE: ThreadPoolExecutor(LARGE_THREADS, initializer=yield_to_small_work),
        }

    def on_apply(
        self, target: Any, args: Any, kwargs: Any, callback: Any = None, accept_callback: Any = None, **_: Any
    ) -> ApplyResult:
        _name, _id, request, *_body = args
        threads = self._own.get(request["delivery_info"]["routing_key"]) or self.executor
        return ApplyResult(threads.submit(apply_target, target, args, kwargs, callback, accept_callback))

    def on_stop(self) -> None:
        for threads in self._own.values():
            threads.shutdown(cancel_futures=True)
        super().on_stop()


@cache
def start_worker() -> None:
    worker = app.WorkController(
        pool_cls=ThreadsByQueue, concurrency=THREADS, without_heartbeat=True, without_gossip=True
    )
    threading.Thread(target=worker.start, name="worker", daemon=True).start()


def start_scheduler() -> None:
    threading.Thread(target=_tick, name="scheduler", daemon=True).start()
    for path, seconds in settings.CHORES.items():
        threading.Thread(target=_repeat, args=(path, seconds), name=path, daemon=True).start()


def _repeat(chore: str, seconds: float) -> None:
    while True:
        time.sleep(seconds)
        tasks.run_chore.delay(chore)


def _tick() -> None:
    while True:
        app.send_task("celery.backend_cleanup")
        for _ in range(SWEEPS_BETWEEN_CLEANUPS):
            tasks.sweep.delay()
            time.sleep(settings.SWEEP_SECONDS)
