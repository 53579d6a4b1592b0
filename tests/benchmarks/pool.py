"""Pages from uvicorn on PostgreSQL with and without a pool: alone, in a crowd, and after every connection was cut."""

import argparse
import statistics
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import httpx
import psycopg

import tests.conftest  # noqa: F401 - sets Django up, for the imports below
from tests.insight.compose import CUT
from tests.insight.program import Program
from tests.insight.servers import free_port, postgres, redis
from tests.insight.waiting import until

FILL = """
from insight.accounts.links import sign_in_path
from insight.accounts.models import local_owner
from tests.insight.studies.staged import many, staged
many([local_owner()], 200)
print(sign_in_path(local_owner()), f"/studies/{staged(local_owner(), 'writing').pk}/")
"""


def with_password(url):
    """Checking it is much of a connection's cost."""
    with psycopg.connect(url, autocommit=True) as database:
        database.execute("ALTER USER insight PASSWORD 'benchmark'")
        rules = Path(database.execute("SHOW hba_file").fetchone()[0])
        rules.write_text("host all all 127.0.0.1/32 scram-sha-256\n")
        database.execute("SELECT pg_reload_conf()")
    return url.replace("insight@", "insight:benchmark@")


def timed(client, address):
    began = time.perf_counter()
    status = client.get(address).status_code
    return 1000 * (time.perf_counter() - began), status


def up(client):
    with suppress(httpx.TransportError):
        return client.get("/readyz").is_success


def measure(client, pages, url, arguments):
    alone = [timed(client, page)[0] for page in pages * arguments.rounds]
    with ThreadPoolExecutor(arguments.crowd) as threads:
        crowd = list(threads.map(lambda page: timed(client, page)[1], pages * arguments.crowd))
    with psycopg.connect(url) as database:
        database.execute(CUT)
    after, status = timed(client, "/")
    failed = sum(status != 200 for status in crowd)
    return (
        f"median {statistics.median(alone):.0f} ms; {failed} of {len(crowd)} failed with {arguments.crowd} at once; "
        f"{status} in {after:.0f} ms after the cut"
    )


def compare(home, stores, arguments):
    Program(home, **stores).succeeds("migrate")
    sign_in, task = Program(home, **stores).succeeds("shell", "--no-imports", "-v0", "-c", FILL).stdout.split()
    options = {"follow_redirects": True, "timeout": 120, "trust_env": False, "limits": httpx.Limits()}
    with httpx.Client(**options) as client:
        for size in ("0", "20"):
            client.base_url = f"http://127.0.0.1:{(port := free_port())}"
            program = Program(home, INSIGHT_DATABASE_POOL=size, **stores)
            with program.started("uvicorn", "insight.asgi:application", "--port", port, "--log-level", "critical"):
                until(lambda: up(client), 60)
                client.get(sign_in)
                result = measure(client, ["/", "/reports/", task], stores["DATABASE_URL"], arguments)
                print(f"pool of {size}: {result}", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", help="not used: the studies are made up")
    parser.add_argument("--rounds", type=int, default=50)
    parser.add_argument("--crowd", type=int, default=150)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as home, postgres() as database, redis() as broker:
        compare(home, {"DATABASE_URL": with_password(database), "REDIS_URL": broker}, arguments)


if __name__ == "__main__":
    main()
