"""PostgreSQL with pgvector, and Redis, on loopback. TEST_SERVICES names their folder if they are not on the PATH."""

import os
import shutil
import signal
import socket
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.insight.waiting import until


def program(name):
    return shutil.which(name, path=os.environ.get("TEST_SERVICES")) or pytest.skip(f"{name} is not installed")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return str(listener.getsockname()[1])


class Server:
    def __init__(self, url, command, ready, **options):
        self.url, self._command, self._ready, self._options = url, command, ready, options

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *error):
        self.stop()

    def start(self):
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        self._process = subprocess.Popen(self._command, **quiet, **self._options)
        try:
            until(lambda: subprocess.run(self._ready, **quiet).returncode == 0, seconds=60)
        except BaseException:
            self.stop()
            raise

    def stop(self, how=signal.SIGINT):
        self._process.send_signal(how)
        self._process.wait()


def running(command, ready, **options):
    return Server(None, command, ready, **options)


@contextmanager
def postgres_server():
    shared = subprocess.check_output([program("pg_config"), "--sharedir"], text=True).strip()
    if not Path(shared, "extension", "vector.control").exists():
        pytest.skip("pgvector is not installed")
    port, user = free_port(), "nobody" if os.geteuid() == 0 else None  # it refuses to run as root
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)
        create = [program("initdb"), "-D", folder, "-U", "insight", "-E", "UTF8", "--no-locale", "--no-sync"]
        subprocess.run(create, user=user, cwd=folder, check=True, capture_output=True)
        start = [program("postgres"), "-D", folder, "-h", "127.0.0.1", "-p", port, "-k", "", "-F"]
        ready = [program("pg_isready"), "-h", "127.0.0.1", "-p", port]
        with Server(f"postgres://insight@127.0.0.1:{port}/postgres", start, ready, user=user, cwd=folder) as server:
            yield server


def redis_server():
    port = free_port()
    start = [program("redis-server"), "--bind", "127.0.0.1", "--port", port, "--save", ""]
    return Server(f"redis://127.0.0.1:{port}/0", start, [program("redis-cli"), "-p", port, "ping"])


@contextmanager
def postgres():
    with postgres_server() as server:
        yield server.url


@contextmanager
def redis():
    with redis_server() as server:
        yield server.url
