"""How well people's remarks are grouped and classed without a language model, over 20 orders of arrival."""

import random
from itertools import combinations
from statistics import mean

import numpy as np

import tests.conftest  # noqa: F401
from agents.triage import cue_in_words
from insight.quality.likeness import nearest, subject_of
from tests.insight.quality.remarks import TUNING, UNSEEN
from tools.analysis.encoder import embed


def grouped(texts):
    earlier = []
    for text, vector in zip(texts, embed([*map(subject_of, texts)]), strict=True):
        cue = cue.name if (cue := cue_in_words(text)) else ""
        group = nearest(vector, cue, earlier) or len(earlier) + 1
        earlier.append((group, cue, vector.astype(np.float16).tobytes()))
    return {text: group for text, (group, *_) in zip(texts, earlier, strict=True)}


def pairs(groups):
    return {frozenset(pair) for pair in combinations(groups, 2) if groups[pair[0]] == groups[pair[1]]}


def measure(name, remarks):
    truth = {text: key for key, texts in remarks.items() for text in texts}
    runs = [grouped(random.Random(seed).sample(list(truth), len(truth))) for seed in range(20)]
    right = [len(pairs(run) & pairs(truth)) for run in runs]
    cues = {text: cue for text in truth if (cue := cue_in_words(text))}
    print(
        f"{name}: {len(truth)} remarks on {len(remarks)} faults",
        f"make {mean(len(set(run.values())) for run in runs):.1f} groups;",
        f"pairs: precision {mean(n / len(pairs(run)) for n, run in zip(right, runs, strict=True)):.2f},",
        f"recall {mean(right) / len(pairs(truth)):.2f};",
        f"a rule fits {len(cues)}, rightly {sum(cue.fault == truth[text][1] for text, cue in cues.items())}",
    )


if __name__ == "__main__":
    measure("Tuning", TUNING)
    measure("Unseen", UNSEEN)
