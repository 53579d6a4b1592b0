import time


def until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.02)
    return result


def at_rest(task):
    def resting():
        task.refresh_from_db()
        return task.resting and not task.current_steps.filter(status="running").exists()

    until(resting)
    return task
