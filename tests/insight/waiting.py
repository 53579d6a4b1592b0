import time


def until(condition, seconds=120):
    """Asks often at first, then less: asking takes the processor from what is waited for."""
    began = time.monotonic()
    while not (result := condition()):
        waited = time.monotonic() - began
        assert waited < seconds, "timed out"
        time.sleep(min(0.02 + waited / 20, 0.2))
    return result


def at_rest(task):
    def resting():
        task.refresh_from_db()
        return task.resting and not task.current_steps.filter(status="running").exists()

    until(resting)
    return task
