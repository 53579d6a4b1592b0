from django.conf import settings
from django.utils.module_loading import import_string

from insight.celery import app, probe
from insight.workflow import engine, execution
from insight.workflow.queues import LARGE, STEPS

advance = app.task(engine.advance, name=f"{__name__}.advance", ignore_result=True)
run_step = app.task(execution.run_step, name=f"{__name__}.run_step")  # chords count its results


def _sweep() -> None:
    try:
        engine.sweep()
    finally:
        probe(STEPS)
        probe(LARGE)


def _run_chore(path: str) -> None:
    import_string(path)()


sweep = app.task(_sweep, name=f"{__name__}.sweep", ignore_result=True)
run_chore = app.task(_run_chore, name=f"{__name__}.run_chore", ignore_result=True)
for path, seconds in settings.CHORES.items():
    # A tick that no worker took in time is dropped, since the next one does the same.
    app.add_periodic_task(seconds, run_chore.s(path), name=path, expires=10 * seconds)
