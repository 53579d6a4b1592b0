"""An installation in either mode, as real processes, used through its API."""

import os
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx
import psycopg

from tests.benchmarks.analysis import INSIGHT
from tests.benchmarks.scale.inputs import CATEGORY
from tests.insight.servers import free_port, postgres, redis
from tests.insight.waiting import until

TOKEN = """
import insight.celery
from insight.commands.project import prepare
prepare()
from insight.accounts.models import local_owner
from insight.accounts.tokens import token_create
print(token_create(user=local_owner(), name="benchmark"))
"""
SETTINGS = {"INSIGHT_API_RATE": "1000000", "DATABASE_URL": "", "REDIS_URL": ""}
BRIEFLY_KEPT = httpx.Limits(keepalive_expiry=1)  # by default, it would race uvicorn to close at five seconds
BY_QUEUE = (("-Q", "quick", "-c", "2"), ("-Q", "steps", "-c", "2"), ("-Q", "large", "-c", "1"))


class Site:
    def __init__(self, stack, **settings):
        self.home = Path(stack.enter_context(TemporaryDirectory()))
        self.port, self.stack, self.processes = free_port(), stack, []
        address = f"http://127.0.0.1:{self.port}"
        self.environment = os.environ | SETTINGS | settings | {"INSIGHT_HOME": str(self.home)}
        token = subprocess.check_output([sys.executable, "-c", TOKEN], env=self.environment, text=True).strip()
        self.api = httpx.Client(
            base_url=f"{address}/api", headers={"Authorization": f"Bearer {token}"}, timeout=300, limits=BRIEFLY_KEPT
        )

    def run(self, name, *arguments, core=None):
        pin = None if core is None else lambda: os.sched_setaffinity(0, {core})
        command = [INSIGHT.with_name(name), *map(str, arguments)]
        process = subprocess.Popen(command, env=self.environment, stdout=subprocess.DEVNULL, preexec_fn=pin)
        self.processes.append(self.stack.enter_context(process))
        self.stack.callback(process.terminate)

    def answers(self):
        with suppress(httpx.TransportError):
            return self.call("GET", "/me")

    def call(self, method, path, **options):
        assert not (ended := [each.args for each in self.processes if each.poll() is not None]), f"{ended} ended"
        response = self.api.request(method, path, **options)
        assert response.is_success, response.text
        return response.json()

    def start(self, category=CATEGORY, **paths):
        files = {name: (path.name, path.read_bytes()) for name, path in paths.items()}
        return self.call("POST", "/studies", data={"category": category, "marketplace": "US"}, files=files)["id"]

    def finish(self, *studies, until_state="delivered"):
        """Approves every gate at once. Returns the seconds that this took."""
        began, left = time.monotonic(), set(studies)
        while left:
            time.sleep(0.25)
            for study in (each for each in self.call("GET", "/studies?limit=100")["items"] if each["id"] in left):
                if study["state"] == until_state:
                    left.remove(study["id"])
                elif study["resting"]:
                    self._approve(f"/studies/{study['id']}")
        return time.monotonic() - began

    def _approve(self, study):
        assert not (errors := self.call("GET", study)["errors"]), errors
        step = self.call("GET", f"{study}/gate")["step_id"]
        self.call("POST", f"{study}/gate", json={"step_id": step, "approved": True})

    def sql(self, query, *values):
        with psycopg.connect(self.environment["DATABASE_URL"], autocommit=True) as connection:
            return connection.execute(query, values or None).fetchall()

    def memory(self):
        """Resident megabytes of each process; shared pages are shared out."""
        return [_field(pid, "smaps_rollup", "Pss:") / 1024 for pid in self._pids()]

    def peaks(self):
        return [_field(pid, "status", "VmHWM:") / 1024 for pid in self._pids()]

    def cpu_seconds(self):
        stats = (Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split() for pid in self._pids())
        return sum(int(stat[11]) + int(stat[12]) for stat in stats) / os.sysconf("SC_CLK_TCK")

    def _pids(self):
        parents = [process.pid for process in self.processes]
        return parents + [
            int(x) for pid in parents for x in Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
        ]


@contextmanager
def embedded():
    with ExitStack() as stack:
        site = Site(stack)
        site.run("insight", "serve", "--port", site.port)
        until(site.answers)
        yield site


@contextmanager
def deployed(cores=()):
    """Workers as in docker-compose.yml. With `cores`, one for steps on each of those, and one for quick work."""
    with ExitStack() as stack:
        site = Site(stack, DATABASE_URL=stack.enter_context(postgres()), REDIS_URL=stack.enter_context(redis()))
        celery = ("celery", "--quiet", "-A", "insight.celery")
        pinned = [(("-Q", "steps,large", "-c", "1"), core) for core in cores]
        workers = [(BY_QUEUE[0], None), *pinned] if cores else [(options, None) for options in BY_QUEUE]
        for number, (options, core) in enumerate(workers):
            site.run(*celery, "worker", "-n", f"worker{number}", *options, core=core)
        site.run(*celery, "beat", "--schedule", site.home / "beat")
        site.run("uvicorn", "insight.asgi:application", "--port", site.port, "--log-level", "warning")
        until(site.answers)
        yield site


def _field(pid, file, name):
    lines = Path(f"/proc/{pid}/{file}").read_text().splitlines()
    return next(int(line.split()[1]) for line in lines if line.startswith(name))
