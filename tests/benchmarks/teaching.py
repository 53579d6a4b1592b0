"""A simulation of teaching: a stand-in answers from a labelled set's `map` rows, and the `score` rows are scored."""

import argparse
import runpy
from collections import Counter, defaultdict
from pathlib import Path
from statistics import mean

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import Ridge

from tests.benchmarks.analysis import SETS
from tools.analysis import Lesson, Revision, apply, clauses_to_teach, fit, learn, revised
from tools.analysis.clauses import split
from tools.records import Record

LESSONS = 400
FEWEST_LABELS = 20  # for a theme to become an aspect
STEPS = ("untaught", "aspects named", f"then {LESSONS} lessons")


def records_of(rows):
    return [Record(id=row["id"], kind="review", text=row["text"]) for row in rows]


def teacher(rows):
    """Lessons by clause. People labelled whole texts, so each label goes to the clause whose words suit it best.

    Of a labelled text's other clauses it knows nothing, and it is not asked about them.
    """
    tags = sorted({tag for row in rows for label in row["labels"] for tag in (label["theme"], label["polarity"])})
    wanted = [[any(tag in label.values() for label in row["labels"]) for tag in tags] for row in rows]
    words = TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 4), min_df=3, sublinear_tf=True)
    model = Ridge().fit(words.fit_transform([row["text"] for row in rows]), np.array(wanted, float))
    clauses = [[clause.text for clause in split(row["text"])] for row in rows]
    every = [text for own in clauses for text in own]
    suits = dict(zip(every, model.predict(words.transform(every)), strict=True))
    answers = defaultdict(set)
    for row, own in zip(rows, clauses, strict=True):
        for text in () if row["labels"] else own:
            answers[text].add(Lesson(text=text, aspect=None, tone="neutral"))
        for label in row["labels"] if own else ():
            theme, tone = tags.index(label["theme"]), tags.index(label["polarity"])
            text = own[np.argmax([suits[text][theme] + 0.3 * suits[text][tone] for text in own])]
            answers[text].add(Lesson(text=text, aspect=label["theme"], tone=label["polarity"]))
    return dict(answers)


def named(codebook, records, rows):
    """The teacher's themes become the aspects. Each takes over those of the engine's that overlap it most."""
    themes = Counter(theme for row in rows for theme in {label["theme"] for label in row["labels"]})
    met, used = defaultdict(Counter), Counter()
    for row, mentions in zip(rows, apply(codebook, records_of(rows)), strict=True):
        for aspect in {mention.aspect for mention in mentions}:
            used[aspect] += 1
            met[aspect].update({label["theme"] for label in row["labels"]})
    heirs = {theme: [] for theme, size in themes.most_common(30) if size >= FEWEST_LABELS}
    for aspect in (aspect.name for aspect in codebook.aspects):
        heirs[max(heirs, key=lambda theme: met[aspect][theme] / (used[aspect] + themes[theme]))].append(aspect)
    revisions = [
        Revision(name=theme, name_zh="", definition=theme.replace("_", " "), replaces=old)
        for theme, old in heirs.items()
    ]
    return revised(codebook, records, revisions)


def lessons_on(texts, answers, codebook):
    known = {aspect.name for aspect in codebook.aspects}
    lessons = []
    for text in texts:
        lessons += [x for x in answers[text] if x.aspect in known] or [Lesson(text=text, aspect=None, tone="neutral")]
    return lessons


def codebooks(rows, category):
    """One for each of STEPS."""
    records, known = records_of(rows), [row for row in rows if row["part"] == "map"]
    answers, untaught = teacher(known), fit(records, category)
    renamed = named(untaught, records, known)
    answerable = [Record(id="", kind="review", text=text) for text in answers]
    chosen = [text for text in clauses_to_teach(renamed, answerable, LESSONS).to_teach if text in answers]
    return [untaught, renamed, learn(renamed, records, lessons_on(chosen, answers, renamed))]


def predictions(codebook, rows):
    coded = zip(rows, apply(codebook, records_of(rows)), strict=True)
    return [{"id": row["id"], "mentions": [vars(mention) for mention in mentions]} for row, mentions in coded]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the data folder; bench/ lies beside it")
    parser.add_argument("--sets", nargs="+", choices=SETS, default=list(SETS))
    options = parser.parse_args()
    scorer = runpy.run_path(options.data.resolve().parent / "bench" / "score.py")
    print("Macro F1, simulated:", ", ".join(STEPS))
    figures = defaultdict(list)
    for name in options.sets:
        rows = scorer["read"](options.data / "labelled" / f"{name}.jsonl")
        macros = [scorer["score"](rows, predictions(x, rows))["macro"] for x in codebooks(rows, SETS[name])]
        figures[SETS[name]].append(macros)
        print(f"{name:10}", *(f"{macro:5.1f}" for macro in macros), flush=True)
    means = np.array([np.mean(sets, axis=0) for sets in figures.values()]).T
    print(f"{'mean':10}", *(f"{mean(step):5.1f}" for step in means))


if __name__ == "__main__":
    main()
