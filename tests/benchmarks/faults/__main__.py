"""Studies on PostgreSQL, Redis and prefork workers, under faults. Exits 1 if a check fails."""

import os
import shutil
import signal
import sys
import tempfile
import time
from argparse import ArgumentParser
from contextlib import closing
from pathlib import Path

import django

from tests.benchmarks.faults.cluster import cluster
from tests.benchmarks.faults.outside import outside

SHORT = {"studies": 4, "gap": 1.5, "rounds": 1, "patience": 300}


def main():
    options, began = _options(), time.monotonic()
    for stop in (signal.SIGINT, signal.SIGTERM):  # so that its processes end too
        signal.signal(stop, signal.default_int_handler)
    home, passed = Path(tempfile.mkdtemp(prefix="insight-faults-")), True
    print(f"Seed {options.seed}. If a check fails, the logs and reports stay in {home}.", flush=True)
    _forget_settings()
    with closing(_embedded(home) if options.embedded else _deployed(home, options)) as results:
        for words, ok in results:
            print(f"{'ok    ' if ok else 'FAILED'} {words}", flush=True)
            passed &= ok
    print(f"{time.monotonic() - began:.0f} s in all.")
    if not passed:
        sys.exit(1)
    shutil.rmtree(home)


def _forget_settings():
    """No key, address or store of the user's own is used."""
    for name in list(os.environ):
        own = name.startswith("INSIGHT_") and not name.startswith("INSIGHT_MODEL")
        if own or name in ("DATABASE_URL", "REDIS_URL", "APIFY_TOKEN") or name.endswith("_API_KEY"):
            del os.environ[name]


def _embedded(home):
    os.environ.update(INSIGHT_HOME=str(home), DJANGO_SETTINGS_MODULE="insight.settings")
    django.setup()
    from tests.benchmarks.faults.embedded import scenes

    yield from scenes(home)


def _deployed(home, options):
    with outside() as services, cluster(home, services.environment) as installation:
        from tests.benchmarks.faults.trial import trial

        yield from trial(installation, services, options)


def _options():
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--data", help="not used")
    parser.add_argument("--short", action="store_true", help="a few studies, and each fault once")
    parser.add_argument("--embedded", action="store_true", help="the faults of `serve`, `run` and `resume` instead")
    parser.add_argument("--studies", type=int, default=100)
    parser.add_argument("--at-once", type=int, default=16, help="studies under way")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--gap", type=float, default=10, help="mean seconds between faults")
    parser.add_argument("--rounds", type=int, default=100, help="of all faults, at most")
    parser.add_argument("--patience", type=float, default=1800, help="seconds until it gives up")
    if parser.parse_args().short:
        parser.set_defaults(**SHORT)
    return parser.parse_args()


main()
