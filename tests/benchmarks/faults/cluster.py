"""A deployed installation, as processes that the benchmark starts. It signals no others."""

import os
import signal
import subprocess
import sys
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from tests.insight.servers import Server, free_port, postgres_server, redis_server

WORKERS, CHILDREN = 2, 3
CELERY = ["celery", "--quiet", "-A", "insight.celery"]


class Service:
    """A process group, started again after a kill as a supervisor would."""

    def __init__(self, command, log):
        self._command, self._log = [sys.executable, "-m", *command], log

    def __enter__(self):
        with self._log.open("a") as log:
            self.process = subprocess.Popen(self._command, stdout=log, stderr=log, start_new_session=True)
        return self

    def __exit__(self, *error):
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()

    def kill_and_start(self):
        self.__exit__()
        self.__enter__()

    def children(self):
        found = subprocess.run(["pgrep", "-P", str(self.process.pid)], capture_output=True, text=True)
        return [int(pid) for pid in found.stdout.split()]


@dataclass
class Cluster:
    database: Server
    broker: Server
    workers: list[Service]
    address: str


@contextmanager
def cluster(home: Path, given: dict[str, str]):
    """Also sets Django up in this process, on the same stores."""
    port = free_port()
    with postgres_server() as database, redis_server() as broker, ExitStack() as stack:
        address = f"http://127.0.0.1:{port}"
        stores = {"DATABASE_URL": database.url, "REDIS_URL": broker.url, "INSIGHT_HOME": str(home)}
        _set_up(given | stores | {"INSIGHT_PUBLIC_URL": address})

        def start(name, *command):
            return stack.enter_context(Service(command, home / f"{name}.out"))

        worker = [*CELERY, "worker", "--pool", "prefork", "--concurrency", str(CHILDREN), "--hostname"]
        workers = [start(f"worker{n}", *worker, f"worker{n}") for n in range(WORKERS)]
        start("beat", *CELERY, "beat", "--schedule", str(home / "beat"))
        start("web", "uvicorn", "insight.asgi:application", "--port", port, "--log-level", "warning")
        yield Cluster(database, broker, workers, address)


def _set_up(given):
    os.environ.update(given, DJANGO_SETTINGS_MODULE="tests.benchmarks.faults.settings", CELERY_SKIP_CHECKS="1")
    os.environ.update(INSIGHT_SECRET_KEY=os.urandom(32).hex(), INSIGHT_COMPANY_DOMAINS="firm.example")
    os.environ["INSIGHT_THRESHOLD_SCORE"] = "0"  # the stand-in judges harshly, and each report would be written thrice
    from insight.commands.project import prepare

    prepare()
