"""How long the workflow's first step takes to read, clean and store 100,000 rows of CSV, in embedded mode."""

import argparse
import csv
import os
import random
import re
import resource
import tempfile
import time
from pathlib import Path

SAMPLE = Path(__file__).parents[2] / "insight" / "studies" / "sample" / "made-up-reviews.csv"


def write_rows(path, count):
    """Distinct reviews of about 250 characters, dealt from the sample's sentences."""
    with SAMPLE.open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    sentences, chance = [part for row in rows for part in re.split(r"(?<=[.!?]) ", row["text"])], random.Random(0)
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        for number in range(count):
            writer.writerow(
                chance.choice(rows) | {"review_id": f"R{number:012}", "text": " ".join(chance.sample(sentences, 5))}
            )


def timing_transactions(connection, lengths):
    def watch(execute, sql, *rest):
        if sql.startswith("BEGIN"):
            began = time.perf_counter()
            result = execute(sql, *rest)
            connection.run_on_commit.append((set(), lambda: lengths.append(time.perf_counter() - began), False))
            return result
        return execute(sql, *rest)

    return connection.execute_wrapper(watch)


def measure(path):
    from insight.commands.project import prepare

    prepare()
    from django.db import connection

    from insight.accounts.models import local_owner
    from insight.studies.models import EvidenceRow
    from insight.studies.services import brief_from, study_start
    from insight.studies.uploads import upload_copy
    from insight.workflow.execution import run_step

    owner, lengths = local_owner(), []
    wall, cpu = time.perf_counter(), time.process_time()
    uploads = [upload_copy(owner=owner, content="review", path=path, options={})]
    task = study_start(
        brief=brief_from(category="kettle", marketplace="US"), owner=owner, uploads=uploads, depth="none"
    )
    with timing_transactions(connection, lengths):
        run_step(task.steps.get(name="intake").pk)  # no worker runs, so the study goes no further
    wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    print(f"{EvidenceRow.objects.count():,} records from {path.stat().st_size / 1e6:.0f} MB")
    print(f"{wall:.1f} s, of which {cpu:.1f} s on the processor (target: 15 s)")
    print(f"longest of {len(lengths)} transactions: {1000 * max(lengths):.0f} ms (target: 200 ms)")
    print(f"peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", help="not used: the rows are made up")
    parser.add_argument("--rows", type=int, default=100_000)
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(INSIGHT_HOME=home, DATABASE_URL="", REDIS_URL="", DJANGO_SETTINGS_MODULE="insight.settings")
        write_rows(path := Path(home, "reviews.csv"), parser.parse_args().rows)
        measure(path)


if __name__ == "__main__":
    main()
