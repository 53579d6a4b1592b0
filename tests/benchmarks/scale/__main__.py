"""More workers, more reviews, more studies at once, and what a study uses up. Needs Linux, and two free cores."""

import argparse
import hashlib
import json
import os
import time
from itertools import count
from pathlib import Path
from statistics import linear_regression
from tempfile import TemporaryDirectory

from tests.benchmarks.analysis import INSIGHT, measure
from tests.benchmarks.scale.inputs import CATEGORY, write_reviews, write_standard
from tests.benchmarks.scale.installation import deployed, embedded
from tests.insight.waiting import until
from tools.analysis.models import model_folder
from tools.sources.plans import PLANS, USD_PER_POST
from tools.sources.tikhub.client import TIKHUB

MODES = {mode.__name__: mode for mode in (embedded, deployed)}
SMALL, IN_A_CROWD, DAILY = 200, 100, 1000
CHEAPEST_CALL = 0.001  # TikHub's, in dollars
STEP_SECONDS = """
SELECT name, extract(epoch FROM max(finished) - min(started))::float FROM workflow_step
WHERE task_id = %s GROUP BY name ORDER BY min(position)
"""
_seeds = count()


def reviews(options, size):
    """Never the same twice."""
    return write_reviews(options.scratch / f"{(seed := next(_seeds))}.csv", options.data, size, seed)


def workers(options):
    file, runs = reviews(options, options.large), []
    for number in (1, 2):
        with deployed(sorted(os.sched_getaffinity(0))[:number]) as site:
            seconds = site.finish(study := site.start(reviews=file))
            runs.append((seconds, dict(site.sql(STEP_SECONDS, study)), _digest(site, study)))
            print(f"{number} worker(s), {options.large:,} reviews: {seconds:.1f} s, {max(site.peaks()):.0f} MB at most")
    (one, steps_one, report_one), (two, steps_two, report_two) = runs
    for name, seconds in steps_one.items():
        if seconds >= 1:
            print(f"  {name:18}{seconds:6.1f} s{steps_two[name]:6.1f} s{seconds / steps_two[name]:6.2f} times")
    print(f"two are {one / two:.2f} times as fast (target: 1.7); same report and evidence: {report_one == report_two}")


def _digest(site, study):
    report = site.call("GET", f"/studies/{study}/report") | {"id": ""}
    evidence = site.api.get(f"/studies/{study}/exports/evidence.jsonl").raise_for_status().content
    return hashlib.sha256(json.dumps(report).encode() + evidence).hexdigest()


def growth(options):
    costs = []
    for size in (options.largest // 10, options.largest):
        study = [CATEGORY, "--marketplace", "US", "--reviews", reviews(options, size), "--yes"]
        costs.append(measure([INSIGHT, "run", *study, "--out", options.scratch / str(size)], options.scratch))
        print(f"insight run, {size:,} reviews: {costs[-1]}")
    print(f"{costs[1].seconds / costs[0].seconds:.1f} times as long (targets: 12 times, 4 GB)")


def crowd(options):
    for mode in options.modes:
        files = [reviews(options, IN_A_CROWD) for _ in range(options.studies)]
        with MODES[mode]() as site:
            began = time.monotonic()
            site.finish(*(site.start(reviews=file) for file in files))
            seconds, memory = time.monotonic() - began, sum(site.memory())
        print(
            f"{mode}: {len(files)} studies of {IN_A_CROWD} reviews delivered in {seconds:.0f} s, with {memory:.0f} MB"
        )


def queues(options):
    for mode in options.modes:
        with MODES[mode]() as site:
            site.finish(site.start(reviews=reviews(options, SMALL)))  # loads the encoder
            alone = site.finish(site.start(reviews=reviews(options, SMALL)))
            large = site.start(reviews=reviews(options, options.large))
            site.finish(large, until_state="collecting")
            while not _chunks(site, large):
                assert not site.call("GET", f"/studies/{large}")["resting"]
                time.sleep(0.5)
            beside = site.finish(site.start(reviews=reviews(options, SMALL)))
            chunks = _chunks(site, large)
            site.call("POST", f"/studies/{large}/cancel")
        print(f"{mode}: a small study and its three gates took {alone:.1f} s alone, and {beside:.1f} s beside a large")
        print(f"  one, which by then had done {chunks['done']} of {chunks['total']} chunks")


def _chunks(site, study):
    return next((step for step in site.call("GET", f"/studies/{study}")["steps"] if step["name"] == "chunks"), None)


def memory(options):
    sizes = []
    with embedded() as site:
        for _ in range(options.in_a_row):
            site.finish(site.start(reviews=reviews(options, SMALL)))
            sizes.append(sum(site.memory()))
            print(f"{sizes[-1]:.0f}", end=" ", flush=True)
    later = sizes[len(sizes) // 2 :]
    print("MB in the server, after each study")
    print(f"over the second half: {linear_regression(range(len(later)), later).slope:+.1f} MB a study")


def capacity(options):
    with deployed() as site:
        site.finish(*(site.start(reviews=reviews(options, SMALL)) for _ in range(2)))  # both processes load the encoder
        before = _used(site)
        given = write_standard(options.scratch, options.data, options.usual)
        seconds = site.finish(site.start("wireless earbuds", **given))
        until(lambda: len(list(site.home.glob("files/index/*/[0-9]*"))) == 3)
        cpu, database, files = (now - then for now, then in zip(_used(site), before, strict=True))
        peak = max(site.peaks())
    print(f"{options.usual:,} reviews and {options.usual // 3:,} posts: {seconds:.0f} s, {peak:.0f} MB a process")
    print(f"  {cpu:.0f} s of CPU, {database:.0f} MB of database, {files:.0f} MB of files")
    print(f"{DAILY:,} a day: {cpu * DAILY / 86400:.1f} cores all day, or {cpu * DAILY / 28800:.1f} within 8 hours;")
    print(f"  {database * DAILY / 1000:.0f} GB of database and {files * DAILY / 1000:.0f} GB of files a day")
    for name, plan in PLANS.items():
        calls = plan.posts * USD_PER_POST / CHEAPEST_CALL * DAILY
        print(f"  {name} plan: ¥{plan.yuan() * DAILY:,}, {plan.products * DAILY:,} Apify runs, and up to", end=" ")
        print(f"{calls:,.0f} TikHub calls, which take {calls / TIKHUB.per_second / 3600:.0f} hours at its limit")


def _used(site):
    [(database,)] = site.sql("SELECT pg_database_size(current_database())")
    files = sum(path.stat().st_size for path in (site.home / "files").rglob("*") if path.is_file())
    return site.cpu_seconds(), database / 1e6, files / 1e6


PARTS = {part.__name__: part for part in (workers, growth, crowd, queues, memory, capacity)}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the data folder")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=list(PARTS))
    parser.add_argument("--modes", nargs="+", choices=MODES, default=list(MODES), help="for crowd and queues")
    parser.add_argument("--large", type=int, default=60_000, help="for workers and queues: reviews, over 20,000")
    parser.add_argument("--largest", type=int, default=100_000, help="for growth: the larger number of reviews")
    parser.add_argument("--studies", type=int, default=30, help="for crowd: how many at once")
    parser.add_argument("--in-a-row", type=int, default=20, help="for memory: how many studies, at least 4")
    parser.add_argument("--usual", type=int, default=6000, help="for capacity: the reviews of one study")
    options = parser.parse_args()
    model_folder()
    with TemporaryDirectory() as scratch:
        options.scratch = Path(scratch)
        for name in options.only:
            print(f"\n{name}", flush=True)
            PARTS[name](options)


if __name__ == "__main__":
    main()
