"""A simulation of learning from people: a labelled set's `map` rows stand in for them. Nothing learned is kept."""

import argparse
import random
import runpy
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np

from tests.benchmarks.analysis import SETS
from tests.benchmarks.teaching import predictions, records_of, teacher
from tools.analysis import Correction, Guidance, Opinion, apply, fit, guided
from tools.statistics import Sample, SpotCheck, checked_share, share, share_in_hand

SIZE, DRAWS = 200, 100


class Study:
    """A labelled set, as the engine codes it with no help."""

    def __init__(self, scorer, rows, category):
        self.scorer, self.rows, self.records = scorer, rows, records_of(rows)
        self.known = [row for row in rows if row["part"] == "map"]
        self.codebook = fit(self.records, category)
        self.mentions = dict(zip((row["id"] for row in rows), apply(self.codebook, self.records), strict=True))
        pairs = {key: [(x.aspect, x.polarity) for x in own] for key, own in self.mentions.items()}
        self.themes = scorer["theme_of_aspect"](rows, pairs)

    def coded(self, row):
        return {(self.themes.get(x.aspect), x.polarity) for x in self.mentions[row["id"]]}

    def macro(self, corrections):
        codebook = guided(self.codebook, self.records, Guidance(corrections=corrections))
        return self.scorer["score"](self.rows, predictions(codebook, self.rows))["macro"]


def labels(row):
    return {(label["theme"], label["polarity"]) for label in row["labels"]}


def opinions(pairs):
    return tuple(Opinion(aspect=aspect, polarity=polarity) for aspect, polarity in sorted(pairs))


def spelled(theme):
    return " ".join(theme.replace("_", " ").replace("#", " ").replace("/", " ").split()).capitalize()


def whole(row):
    return Correction(text=row["text"], whole=True, opinions=opinions((spelled(x), y) for x, y in labels(row)))


def any_reviews(study):
    """As from a spot check: whole texts, right or wrong, under the names of the set's own themes."""
    return [whole(row) for row in study.known]


def miscoded_reviews(study):
    return [whole(row) for row in study.known if study.coded(row) != labels(row)]


def miscoded_clauses(study):
    """As from the explorer. A theme goes by the engine's aspect for it, if the study has one."""
    answers, uses = teacher(study.known), Counter(x.aspect for own in study.mentions.values() for x in own)
    aspects = {study.themes.get(aspect): aspect for aspect, _ in reversed(uses.most_common())}
    coded = defaultdict(set)
    for row, record in zip(study.rows, study.records, strict=True):
        for mention in study.mentions[row["id"]]:
            coded[mention.within(record)].add((mention.aspect, mention.polarity))
    corrections = []
    for text, lessons in sorted(answers.items()):
        said = {(x.aspect, x.tone) for x in lessons if x.aspect and x.tone != "neutral"}
        if said != {(study.themes.get(aspect), tone) for aspect, tone in coded[text]}:
            names = aspects | {study.themes.get(aspect): aspect for aspect, _ in sorted(coded[text])}
            corrections.append(Correction(text=text, opinions=opinions((names.get(x, spelled(x)), y) for x, y in said)))
    return corrections


POOLS = any_reviews, miscoded_reviews, miscoded_clauses


def learning(study, options):
    """Macro F1 with no corrections, and then with SIZE from each pool: the mean over seeds, and the worst seed."""
    figures = [study.macro([])]
    for pool in (make(study) for make in POOLS):
        macros = [study.macro(random.Random(seed).sample(pool, SIZE)) for seed in range(options.seeds)]
        figures += [np.mean(macros), min(macros)]
    return figures


def spot_checks(study, options):
    """Over each theme's share of praise and of complaint: how often the interval holds it, and its mean width."""
    chance, count, results = np.random.default_rng(0), len(study.rows), defaultdict(list)
    sample = Sample(np.ones(count), np.zeros(count, int))
    said, found = [labels(row) for row in study.rows], [study.coded(row) for row in study.rows]
    draws = [chance.permutation(count) < SIZE for _ in range(DRAWS)]
    for pair in sorted({pair for own in said for pair in own if pair[1] != "neutral"}):
        truth, coded = (np.array([pair in own for own in side]) for side in (said, found))
        for drawn in draws:
            check = SpotCheck(coded, drawn, truth & drawn, sample)
            alone = SpotCheck(np.zeros(count, bool), drawn, truth & drawn, sample)
            ways = checked_share(check), share(truth[drawn], sample[drawn]), share_in_hand(check), share_in_hand(alone)
            results[pair].append([(x.low <= truth.mean() <= x.high, x.high - x.low) for x in ways])
    by_share = 100 * np.mean(list(results.values()), axis=1)
    return [*by_share.mean(axis=0).ravel(), by_share[:, 0, 0].min()]


PARTS = {
    learning: "Macro F1 untaught, then mean and worst seed after any reviews, miscoded reviews, miscoded clauses",
    spot_checks: "Coverage and width, corrected and from the labels alone: as reported, then for the set in hand; "
    "the least coverage of a reported share",
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the data folder; bench/ lies beside it")
    parser.add_argument("--sets", nargs="+", choices=SETS, default=list(SETS))
    parser.add_argument("--only", choices=[part.__name__ for part in PARTS])
    parser.add_argument("--seeds", type=int, default=5)
    options = parser.parse_args()
    scorer = runpy.run_path(options.data.resolve().parent / "bench" / "score.py")
    rows = {name: scorer["read"](options.data / "labelled" / f"{name}.jsonl") for name in options.sets}
    studies = {name: Study(scorer, rows[name], SETS[name]) for name in rows}
    for part in (part for part in PARTS if options.only in (None, part.__name__)):
        print(PARTS[part])
        figures = defaultdict(list)
        for name, study in studies.items():
            figures[SETS[name]].append(part(study, options))
            print(f"{name:10}", *(f"{x:6.2f}" for x in figures[SETS[name]][-1]), flush=True)
        means = np.mean([np.mean(sets, axis=0) for sets in figures.values()], axis=0)
        print(f"{'mean':10}", *(f"{x:6.2f}" for x in means))


if __name__ == "__main__":
    main()
