"""The services of docker-compose.yml as plain processes, with the file's own commands and health checks."""

import os
import subprocess
from contextlib import ExitStack, contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import yaml

from tests.insight.program import BIN, Program
from tests.insight.servers import Server, free_port, postgres, program
from tests.insight.waiting import until

ROOT = Path(__file__).parents[2]
SERVICES = yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"]
OURS = {name: service for name, service in SERVICES.items() if service["image"] == SERVICES["migrate"]["image"]}
CUT = "SELECT count(pg_terminate_backend(pid)) FROM pg_stat_activity WHERE pid <> pg_backend_pid() AND datname > ''"


def check_of(name):
    kind, *command = SERVICES[name]["healthcheck"]["test"]
    assert kind == "CMD"
    return command


@contextmanager
def stores(folder):
    """What is added to a command only keeps it on a port and in a folder of ours."""
    (server, *options), (client, *asked), port = SERVICES["redis"]["command"], check_of("redis"), free_port()
    start = [program(server), *options, "--bind", "127.0.0.1", "--port", port]
    with (
        postgres() as database,
        Server(f"redis://127.0.0.1:{port}/0", start, [program(client), "-p", port, *asked], cwd=folder) as redis,
    ):
        ready, *asked = check_of("postgres")
        subprocess.run([program(ready), *asked, "-p", str(urlsplit(database).port)], check=True)
        yield {"DATABASE_URL": database, "REDIS_URL": redis.url}


@contextmanager
def composed(folder, address, **settings):
    """Yields `insight` on that installation, once every service is healthy."""
    ours = {"INSIGHT_PUBLIC_URL": address, "UVICORN_HOST": "127.0.0.1", "UVICORN_PORT": str(urlsplit(address).port)}
    ours |= {"FORWARDED_ALLOW_IPS": "127.0.0.1", "PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}", **settings}
    with stores(folder) as urls, ExitStack() as stack:
        programs = {name: Program(folder / "home", **OURS[name]["environment"] | ours | urls) for name in OURS}
        insight = programs.pop("migrate")
        subprocess.run(OURS["migrate"]["command"], env=insight.environment, check=True)
        for name, each in programs.items():
            (folder / name).mkdir()
            stack.enter_context(each.started(*OURS[name]["command"], cwd=folder / name))
        for name, each in programs.items():
            until(lambda name=name, each=each: _healthy(name, each, folder), 120)
        yield insight


def _healthy(name, insight, folder):
    return not subprocess.run(
        check_of(name), env=insight.environment, cwd=folder / name, capture_output=True
    ).returncode
