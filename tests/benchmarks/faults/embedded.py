"""The embedded program, killed, interrupted, shared and out of room. Each scene has a home of its own."""

import json
import resource
import signal
import sqlite3
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial

from tests.insight.program import REVIEWS, Program, first_rows
from tests.insight.waiting import until

FILES = 5
QUIET = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE, "stdin": subprocess.DEVNULL}


class Scene:
    def __init__(self, folder):
        folder.mkdir()
        self.insight, self.out = Program(folder / "home"), folder / "out"
        reviews = first_rows(REVIEWS, folder / "reviews.csv", 30)
        self.run = ["run", "kettle", "--marketplace", "US", "--reviews", reviews, "--yes", "--out", self.out]

    def rows(self, query):
        with closing(sqlite3.connect(self.insight.home / "insight.sqlite3", timeout=30)) as database:
            return database.execute(query).fetchall()

    def stop_in(self, step, how, *command):
        """What the command said, and its status."""
        with self.insight.started("insight", *command, **QUIET) as process:
            if command[0] == "run":
                next(line for line in process.stderr if line.startswith("Study "))
            until(lambda: self.rows(f"SELECT 1 FROM workflow_step WHERE name = '{step}' AND status = 'running'"), 300)
            process.send_signal(how)
            return process.stderr.read(), process.wait()

    def report(self, *command):
        self.insight.succeeds(*command or ["resume", "--out", self.out])
        assert len(list(self.out.iterdir())) == FILES
        return json.loads((self.out / "report.json").read_text()) | {"id": ""}


def killed_run(scene):
    scene.stop_in("review_coding", signal.SIGKILL, *scene.run)
    return "A killed `run` is finished by `resume`", scene.report()


def killed_server(scene):
    told, status = scene.stop_in("review_coding", signal.SIGINT, *scene.run)
    assert (status, "insight resume" in told, "Traceback" in told) == (130, True, False), told
    scene.stop_in("writing", signal.SIGKILL, "serve", "--port", "0")
    began = time.monotonic()
    with scene.insight.serving():
        until(lambda: scene.rows("SELECT 1 FROM workflow_step WHERE name = 'writing' AND status = 'done'"), 60)
        seconds = time.monotonic() - began
        until(lambda: scene.rows("SELECT 1 FROM workflow_task WHERE state = 'delivered'"))
        beside = scene.report(*scene.run)
    assert beside["aspects"]
    assert scene.rows("SELECT sum(losses) FROM workflow_step") == [(1,)]
    return f"After Ctrl-C, a killed `serve` goes on in {seconds:.0f} s, and a command runs beside it", scene.report()


def no_room(scene):
    """A limit on the size of files stands for a full disk."""
    scene.insight.refuses("resume", "--out", scene.out)  # creates the database
    limit = (scene.insight.home / "insight.sqlite3").stat().st_size
    limited = partial(resource.setrlimit, resource.RLIMIT_FSIZE, (limit, limit))
    with scene.insight.started("insight", *scene.run, **QUIET, preexec_fn=limited) as process:
        told, status = process.stderr.read(), process.wait()
    assert (status, "The disk is full" in told, "Traceback" in told) == (1, True, False), told
    assert not scene.out.exists()
    assert not list(scene.insight.home.glob("files/archive/*"))
    return "A full disk gives one message, and `resume` finishes", scene.report()


def scenes(home):
    def play(act):
        return act(Scene(home / act.__name__))

    with ThreadPoolExecutor() as threads:
        played = threads.map(play, [killed_run, killed_server, no_room])
        undisturbed = (scene := Scene(home / "undisturbed")).report(*scene.run)
        for words, report in played:
            yield f"{words}, with the same report", report == undisturbed
