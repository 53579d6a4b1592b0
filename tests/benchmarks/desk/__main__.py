"""The Ask desk without a key: whether it reads questions rightly, whether its figures recount, and how long it takes.

Tune on `--only tuning` alone. It lists its misses; the held-out third gives only its totals.
"""

import argparse
import json
import os
import subprocess
import time
import tomllib
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from tests.benchmarks.analysis import INSIGHT, earbud_study

UNSCORED = ("persona", "manual", "status", "feedback", "new_study", "person")  # only their tool is


def studies(data, scratch):
    dryers, earbuds = data / "corpora" / "hair-dryers", data / "corpora" / "earbuds"
    posts = [f"--posts={earbuds}/social_{name}.csv" for name in ("reddit_comments", "youtube_transcripts")]
    return {
        "dryers": lambda: ["hair dryer", "--reviews", dryers],
        "earbuds": lambda: ["wireless earbuds", "--reviews", earbuds / "reviews_amazon_us_apify.csv", *posts],
        "large": lambda: ["earbuds", *earbud_study(data, scratch)],
    }


def study_named(name, options):
    """Run once in this home."""
    from insight.workflow.models import Task

    out = options.home / "out" / name
    if not (out / "report.json").exists():
        given = studies(options.data, options.home)[name]()
        run = [INSIGHT, "run", *given, "--marketplace", "US", "--no-models", "--yes", "--out", out]
        subprocess.run(run, check=True, capture_output=True)
    records = map(json.loads, (out / "evidence.jsonl").read_text().splitlines())
    return Task.objects.get(pk=json.loads((out / "report.json").read_text())["id"]), {r["id"]: r for r in records}


def questions_in(part):
    return tomllib.loads(Path(__file__).with_name(f"{part}.toml").read_text(encoding="utf-8"))["questions"]


def asked(text, task):
    """By a user with no earlier questions."""
    from insight.accounts.models import Role, User
    from insight.desk.results import result_of
    from insight.desk.services import desk_ask

    user = User.objects.create(username=f"asker-{time.time_ns()}", role=Role.RESEARCHER)
    result = result_of(desk_ask(user, text, task=task))
    user.delete()
    return result


def is_right(result, accepted):
    from agents.desk.calls import Call

    if accepted[0]["tool"] == "decline":
        return not result.answered
    # The labels have no group for one platform, so they give "Reddit" as the posts.
    made = Call.model_validate_json(result.call.model_dump_json().replace("platform:reddit", "kind:post"))
    calls = [Call(**each) for each in accepted]
    return any(made == call or (call.tool in UNSCORED and made.tool == call.tool) for call in calls)


def tags_of(record):
    """Worked out here from the exported evidence, apart from the product's own code."""
    tags = {f"kind:{record['kind']}", f"id:{record['id']}", f"platform:{record['platform']}"}
    tags.add(f"product:{record['parent_id'] or record['product_id'] or record['product_title']}")
    tags |= {f"stars:{int(record['rating'] + 0.5)}", "is:rated"} if record["rating"] else set()
    if day := record["date"]:
        tags |= {f"year:{day[:4]}", f"quarter:{day[:4]} Q{(int(day[5:7]) + 2) // 3}"}
    tags |= {"is:verified"} if record["verified"] else set()
    for each in (each for each in record["mentions"] if each["polarity"] != "neutral"):
        tags |= {f"{each['polarity']}:{each['aspect']}", f"opinion:{each['aspect']}", f"has:{each['polarity']}"}
    return tags | {tag for f in record["facets"] for tag in (f"{f['kind']}:{f['value']}", f"has:{f['kind']}")}


def checks(result, records, tagged):
    """For each quote and figure: how it was checked, and whether it is right."""
    from agents.desk.dossier import SIGNS
    from insight.desk.dossiers import dossier_of
    from insight.workflow.models import Task

    for quote in result.quotes:
        record = records[quote.evidence_id]
        yield "quotes", quote.text in record["text"] or quote.text in (record["title"] or "")
    known = {*SIGNS, "kind", "id", "platform", "product", "stars", "is", "year", "quarter", "has", "safety", "motive"}
    known |= {"negative", "positive", "opinion", "failure", "part"}
    ledger = dossier_of(Task.objects.get(pk=result.study)).draft.ledger
    for fact in result.facts:
        measure = fact.measure
        families = {tag.partition(":")[0] for tag in (measure.of & measure.among).tags}
        if measure.method not in ("share", "count", "rating") or not families <= known:
            yield "figures computed again", ledger.fact(measure).value == fact.value
            continue
        base = [key for key, tags in tagged.items() if holds(measure.among, tags)]
        hits = sum(holds(measure.of, tagged[key]) for key in base)
        stars = sum(records[key]["rating"] or 0 for key in base)
        value = {"share": hits / len(base), "count": hits, "rating": stars / len(base)}[measure.method]
        yield "figures recounted", (fact.hits, fact.base) == (hits, len(base)) and abs(fact.value - value) < 1e-5


def holds(selection, tags):
    return all(not tags.isdisjoint(group) for group in selection.having) and tags.isdisjoint(selection.lacking)


def accuracy(part, options):
    opened = {name: study_named(name, options) for name in ("dryers", "earbuds")}
    tagged = {name: {key: tags_of(r) for key, r in records.items()} for name, (_, records) in opened.items()}
    scores = {"right tool and arguments": [], "  of the answerable": [], "unanswerable declined": []}
    for question in sorted(questions_in(part), key=lambda question: question["study"]):
        task, records = opened[question["study"]]
        result = asked(question["text"], task)
        right, declinable = is_right(result, question["calls"]), question["calls"][0]["tool"] == "decline"
        scores["right tool and arguments"].append(right)
        scores["unanswerable declined" if declinable else "  of the answerable"].append(right)
        for kind, passed in checks(result, records, tagged[question["study"]]):
            scores.setdefault(kind, []).append(passed)
        if part == "tuning" and (options.show or not right):
            print(f"{'' if right else 'MISS '}{question['text']}\n  {result.call}  wanted {question['calls'][0]}")
            print(*["  " + result.answer.replace("\n", "\n  ")] * options.show, end="\n" * options.show)
    print(f"{part} (targets: 85% right, 90% declined, every quote and figure)")
    for name, passed in scores.items():
        print(f"  {name}: {sum(passed)} of {len(passed)}, {np.mean(passed):.0%}")


def speed(part, options):
    task, _ = study_named("large", options)
    seconds = []
    for question in (question for question in questions_in("tuning") if question["study"] == "earbuds"):
        began = time.perf_counter()
        asked(question["text"], task)
        seconds.append(time.perf_counter() - began)
    print(f"10,000 reviews and 2,000 posts, {len(seconds)} questions: the first, which loads them, {seconds[0]:.2f} s;")
    print(f"  median {np.median(seconds):.2f} s, P95 {np.percentile(seconds, 95):.2f} s (target: 1 s)")


PARTS = {"speed": speed, "tuning": accuracy, "held_out": accuracy}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the data folder")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=list(PARTS))
    parser.add_argument("--home", type=Path, help="keep the studies in this folder, for the next run")
    parser.add_argument("--show", action="store_true", help="print every answer to the tuning questions")
    options = parser.parse_args()
    with TemporaryDirectory() as scratch:
        options.home = options.home or Path(scratch)
        os.environ.update(INSIGHT_HOME=str(options.home), DJANGO_SETTINGS_MODULE="insight.settings")
        from insight.commands.project import prepare

        prepare()
        for part in options.only:
            PARTS[part](part, options)


if __name__ == "__main__":
    main()
