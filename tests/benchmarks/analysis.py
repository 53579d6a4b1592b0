"""The analysis engine through the real `insight` command: accuracy, speed, a whole study, and growth with size."""

import argparse
import csv
import json
import os
import random
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import mean
from typing import NamedTuple

from tools.analysis.models import model_folder
from tools.reading import read_file

INSIGHT = Path(sys.executable).with_name("insight")
SETS = {"laptop-en": "laptop", "shoes-en": "shoes"} | {f"phone-{x}": "phone" for x in ("en", "de", "ja", "zh")}
MEASURES = ("macro", "pair", "tone")
DRYERS = "corpora/hair-dryers/reviews_amazon_us.csv"
CLOTHING = "corpora/volume/womens_clothing.csv"


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    gigabytes: float

    def __str__(self):
        return f"{self.seconds:.1f} s, {self.cpu_seconds:.1f} s of CPU, {self.gigabytes:.2f} GB at most"


def measure(command, scratch):
    """One whole process, in a new home. Its standard output is left in scratch/out."""
    environment = os.environ | {"INSIGHT_HOME": tempfile.mkdtemp(dir=scratch)}
    with (scratch / "out").open("wb") as out, (scratch / "errors").open("wb") as errors:
        started = time.perf_counter()
        process = subprocess.Popen([str(part) for part in command], stdout=out, stderr=errors, env=environment)
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit((scratch / "errors").read_text(encoding="utf-8"))
    peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return Cost(time.perf_counter() - started, usage.ru_utime + usage.ru_stime, peak / 1e9)


def analyze(path, category, scratch):
    return measure([INSIGHT, "analyze", path, "--category", category], scratch)


def write_lines(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
    return path


def write_table(path, records, columns):
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([columns, *([getattr(record, name) for name in columns] for record in records)])
    return path


def accuracy(options, scratch):
    figures = {}
    for name in options.sets:
        labelled = options.data / "labelled" / f"{name}.jsonl"
        with labelled.open(encoding="utf-8") as lines:
            texts = [{"id": row["id"], "text": row["text"]} for row in map(json.loads, lines)]
        analyze(write_lines(scratch / "texts.jsonl", texts), SETS[name], scratch)
        scored = subprocess.check_output([sys.executable, options.bench / "score.py", labelled, scratch / "out"])
        figures[name] = json.loads(scored)
        print(f"{name:10}", *(f"{m} {figures[name][m]:5.1f} " for m in MEASURES), flush=True)
    categories = [[figures[name] for name in figures if SETS[name] == x] for x in {SETS[name] for name in figures}]
    print(f"{'mean':10}", *(f"{m} {mean(mean(x[m] for x in sets) for sets in categories):5.1f} " for m in MEASURES))


def speed(options, scratch):
    ours = analyze(options.data / DRYERS, "hair dryer", scratch)
    print(f"insight analyze, hair dryers: {ours}", flush=True)
    if options.peer:
        texts = [{"id": n, "text": record.text} for n, record in enumerate(read_file(options.data / DRYERS).records)]
        files = write_lines(scratch / "texts.jsonl", texts), scratch / "peer.jsonl"
        theirs = measure([options.peer, options.bench / "peer.py", *files], scratch)
        print(f"baseline: {theirs}; {theirs.seconds / ours.seconds:.1f} times as long")


def earbud_study(data, scratch):
    """The options that give 10,000 reviews and 2,000 posts."""
    earbuds = data / "corpora" / "earbuds"
    reviews = read_file(earbuds / "reviews_walmart_airpods2.csv").records
    reviews += read_file(earbuds / "reviews_amazon_in_earphones.csv").records
    reviews = random.Random(0).sample(list({record.text: record for record in reviews}.values()), 10_000)
    posts = read_file(earbuds / "social_reddit_comments.csv").records[:2_000]
    files = ["--reviews", write_table(scratch / "reviews.csv", reviews, ["title", "text", "rating", "date"])]
    columns = ["platform", "text", "date", "thread_id", "thread_title", "likes"]
    return [*files, "--posts", write_table(scratch / "posts.csv", posts, columns)]


def study(options, scratch):
    command = [INSIGHT, "run", "wireless earbuds", "--marketplace", "US", "--yes", "--out", scratch / "report"]
    command += earbud_study(options.data, scratch)
    print(f"insight run, 10,000 reviews and 2,000 posts: {measure(command, scratch)}", flush=True)


def growth(options, scratch):
    real = read_file(options.data / CLOTHING).records
    costs = []
    for size in (options.largest // 10, options.largest):
        chance = random.Random(0)
        rows = [{"text": reworded(r.text, chance), "rating": r.rating} for r in chance.choices(real, k=size)]
        costs.append(analyze(write_lines(scratch / "reviews.jsonl", rows), "women's clothing", scratch))
        print(f"insight analyze, {size:,} reviews: {costs[-1]}", flush=True)
    print(f"ten times the reviews took {costs[1].seconds / costs[0].seconds:.1f} times as long")


def reworded(text, chance):
    """No corpus here is large enough, so reviews are drawn again with a stray word in one gap of four."""
    words = re.findall("[a-z]+", text) or ["it"]
    return re.sub(r" (?=[a-z])", lambda _: f" {chance.choice(words)} " if chance.random() < 0.25 else " ", text)


PARTS = {part.__name__: part for part in (accuracy, speed, study, growth)}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the data folder; bench/ lies beside it")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=list(PARTS))
    parser.add_argument("--sets", nargs="+", choices=SETS, default=list(SETS), help="for accuracy")
    parser.add_argument("--peer", metavar="PYTHON", help="for speed: an interpreter that can run the baseline")
    parser.add_argument("--largest", type=int, default=100_000, help="for growth: the larger number of reviews")
    options = parser.parse_args()
    options.bench = options.data.resolve().parent / "bench"
    model_folder()
    with tempfile.TemporaryDirectory() as scratch:
        for name in options.only:
            PARTS[name](options, Path(scratch))


if __name__ == "__main__":
    main()
