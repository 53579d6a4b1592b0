"""Search of the knowledge base under the permission rule: its time, and how much of the exact top ten it finds.

The entries are made up. The encoder reads 6,000 findings of 100 categories, and each entry is a blend of two of one
category with a little noise. A PM's studies are of a few categories, which is the hard case for a filtered index.
"""

import argparse
import os
import shutil
import subprocess
import tempfile
import time
from contextlib import contextmanager, nullcontext
from pathlib import Path

import django
import numpy as np

GOODS = (
    "kettle,hair dryer,earbuds,tent,desk,blender,backpack,lamp,vacuum,speaker,toothbrush,stroller,drill,fan,keyboard"
)
GOODS += ",shaver,scooter,mattress,camera,dog bed"
CATEGORIES = [f"{sort} {name}" for name in GOODS.split(",") for sort in ("travel", "compact", "smart", "kids'", "pro")]
FAULTS = (
    "it stops working,it leaks,it is too loud,the battery drains,it smells of plastic,the hinge cracks,it overheats"
)
FAULTS += (
    ",it is too heavy,the app disconnects,it rusts,the cord frays,it is hard to clean,the buttons stick,it wobbles"
)
PEOPLE = "students,parents of toddlers,commuters,older people,campers,night workers,gift buyers,people in small flats"
NOTES = [
    *(form.format(fault) for fault in FAULTS.split(",") for form in ("Fix this: {}", "{}, typically after 5 months")),
    *(f"{who}, held back by {what}" for who in PEOPLE.split(",") for what in ("price", "size", "noise", "safety")),
]
ASKED = [
    "",
    " breaks early",
    " water drips out",
    " noise complaints",
    " who buys it",
    " 电池不耐用",
    " 太重了",
    " 发热",
]
ENTRIES_A_STUDY, QUERIES = 10, 200
OWNED = {"PM, a fifth of all": 0.2, "PM, a seventh": 0.14, "PM, few": 0.001}


@contextmanager
def kept_postgres(folder):
    """With its default settings, in a folder that outlasts the run."""
    from tests.insight.servers import program, running

    user = "nobody" if os.geteuid() == 0 else None
    if not folder.exists():
        folder.mkdir()
        shutil.chown(folder, user or os.geteuid())
        subprocess.run([program("initdb"), folder, "-U", "insight", "-E", "UTF8"], user=user, cwd=folder, check=True)
    start = [program("postgres"), "-D", folder, "-h", "", "-k", folder]
    with running(start, [program("pg_isready"), "-h", folder], user=user, cwd=folder):
        yield


def made_up(studies):
    """Each study's category, in order of category, and the vectors of its entries."""
    from tools.analysis.encoder import embed, unit

    chance = np.random.default_rng(0)
    read = embed([f"{name}: {note}" for name in CATEGORIES for note in NOTES]).reshape(len(CATEGORIES), len(NOTES), -1)
    categories = np.sort(chance.integers(len(CATEGORIES), size=studies))
    own = categories.repeat(ENTRIES_A_STUDY)
    first, second = (read[own, chance.integers(len(NOTES), size=len(own))] for _ in range(2))
    return categories, unit(first + 0.4 * second + 0.2 * unit(chance.standard_normal(first.shape, np.float32)))


def owners_of(studies):
    """A PM's studies are every second one of a stretch of categories."""
    from insight.accounts.models import Role, User

    owners, start = [User.objects.create(username="Researcher", role=Role.RESEARCHER)] * studies, 0
    for name, share in OWNED.items():
        count = round(share * studies)
        owners[start : start + 2 * count : 2] = [User.objects.create(username=name, role=Role.PM)] * count
        start += 2 * count
    return owners


def build(studies):
    from django.db import connection, transaction

    from insight.memory.models import Entry
    from insight.workflow.models import Task

    categories, vectors = made_up(studies)
    with transaction.atomic(), index_built_after(connection):
        pairs = zip(categories, owners_of(studies), strict=True)
        tasks = [Task(workflow_name="study", title=CATEGORIES[at], owner=who, state="delivered") for at, who in pairs]
        Task.objects.bulk_create(tasks, 1000)
        by_age = np.random.default_rng(0).permutation(len(vectors)).tolist()
        texts = {"kind": "finding", "text": NOTES[1], "text_zh": NOTES[1]}
        entries = [Entry(task=tasks[at // ENTRIES_A_STUDY], vector=vectors[at], **texts) for at in by_age]
        Entry.objects.bulk_create(entries, 1000)
    connection.cursor().execute("VACUUM ANALYZE" if connection.vendor == "postgresql" else "ANALYZE")


@contextmanager
def index_built_after(connection):
    """The migration's own index. Filling it row by row takes several times as long."""
    if connection.vendor != "postgresql":
        yield
        return
    with connection.cursor() as cursor:
        [definition] = cursor.execute("SELECT pg_get_indexdef('memory_entry_hnsw'::regclass)").fetchone()
        cursor.execute("DROP INDEX memory_entry_hnsw; SET maintenance_work_mem = '512MB'")
        yield
        cursor.execute(f"SET CONSTRAINTS ALL IMMEDIATE; {definition}")


def timed(call, *arguments, **options):
    began = time.perf_counter()
    return call(*arguments, **options), 1000 * (time.perf_counter() - began)


def measure(user, queries):
    from insight.accounts.permissions import tasks_for
    from insight.memory.knowledge import entries_of, knowledge_search
    from tools.analysis.encoder import embed, encoder, unit

    among = tasks_for(user, "read")
    stored = [(key, np.float32(vector)) for key, vector in entries_of(among).values_list("pk", "vector").iterator()]
    keys, matrix = np.array([key for key, _ in stored]), unit(np.array([vector for _, vector in stored]))
    encoder()._known.clear()
    runs = [(timed(embed, [query]), timed(knowledge_search, query, among=among)) for query in queries]
    exact = [set(keys[np.argsort(-(matrix @ vectors[0]))[:10]]) for (vectors, _), _ in runs]
    found = [{entry.pk for _, entry in hits} for _, (hits, _) in runs]
    recall = np.mean([len(best & hits) / len(best) for best, hits in zip(exact, found, strict=True)])
    encoding, search = np.array([(encoded[1], searched[1]) for encoded, searched in runs]).T
    times = (np.median(search), np.percentile(search, 95), np.percentile(search + encoding, 95))
    print(f"| {user} | {len(keys):,} | {recall:.1%} |", *(f"{each:.0f} ms |" for each in times), flush=True)


def run(entries):
    from insight.commands.project import prepare

    prepare()
    from insight.accounts.models import User

    if not User.objects.exists():
        build(entries // ENTRIES_A_STUDY)
    asked = [name + words for name in CATEGORIES for words in ASKED]
    queries = np.random.default_rng(1).choice(asked, QUERIES, replace=False).tolist()
    print("| User | Entries readable | Of the exact top ten | Median | P95 | P95, encoding the query too |")
    for user in User.objects.order_by("pk"):
        measure(user, queries)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", help="not used")
    parser.add_argument("--entries", type=int, default=100_000)
    parser.add_argument("--embedded", action="store_true", help="on SQLite")
    options = parser.parse_args()
    home = Path(tempfile.gettempdir(), f"insight-knowledge-{options.entries}")  # delete it to build afresh
    home.mkdir(exist_ok=True)
    os.environ |= {"INSIGHT_HOME": str(home / "home"), "DJANGO_SETTINGS_MODULE": "insight.settings"}
    for name in ("DATABASE_URL", "REDIS_URL"):
        os.environ.pop(name, None)
    if not options.embedded:
        os.environ["DATABASE_URL"] = f"postgres://insight@/{home}/postgresql/postgres"
    django.setup()
    with nullcontext() if options.embedded else kept_postgres(home / "postgresql"):
        run(options.entries)


if __name__ == "__main__":
    main()
