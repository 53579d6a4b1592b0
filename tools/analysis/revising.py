"""`revised`: renaming, merging, splitting, adding and removing aspects."""

from collections import Counter
from collections.abc import Collection, Sequence

import numpy as np

from tools.analysis import scoring
from tools.analysis.codebook import Array, Codebook, Detector, Lesson, Revision
from tools.analysis.encoder import embed, unit
from tools.analysis.library import entries
from tools.analysis.selection import MOST
from tools.analysis.teaching import learn
from tools.errors import InsightError
from tools.records import Aspect, Record

COMMON_GROUND = ["The product.", "What buyers say about it.", "产品"]  # what any name and definition have in common


def revised(
    codebook: Codebook, records: Sequence[Record], revisions: Sequence[Revision], removed: Collection[str] = ()
) -> Codebook:
    """`records` are those that it was fitted on. Other aspects stay, and lessons follow their aspect."""
    return learn(rearranged(codebook, revisions, removed), records, [])


def rearranged(codebook: Codebook, revisions: Sequence[Revision], removed: Collection[str] = ()) -> Codebook:
    """The new aspects alone. Until it has been through `learn`, only the encoder can score with it."""
    revisions = [_in_place(revision, codebook) for revision in revisions]
    heirs = Counter(name for revision in revisions for name in set(revision.replaces))
    kept = [aspect for aspect in codebook.aspects if aspect.name not in heirs and aspect.name not in removed]
    _check(codebook, {*heirs, *removed}, [aspect.name for aspect in [*kept, *revisions]])
    aspects = kept + [_aspect(revision, codebook, heirs) for revision in revisions]
    detectors = {aspect.name: codebook.detectors[aspect.name] for aspect in kept}
    detectors |= {revision.name: _detector(revision, codebook, heirs) for revision in revisions}
    names = {aspect.name: aspect.name for aspect in aspects if heirs[aspect.name] < 2}
    names |= {old: revision.name for revision in revisions for old in revision.replaces if heirs[old] == 1}
    lessons = [
        Lesson(text=lesson.text, aspect=lesson.aspect and names[lesson.aspect], tone=lesson.tone)
        for lesson in codebook.lessons
        if not lesson.aspect or lesson.aspect in names
    ]
    carried = {
        "lessons": lessons,
        "corrections": [correction.renamed(names) for correction in codebook.corrections],
        "settled": sorted({names[name] for name in codebook.settled if name in names}),
    }
    return codebook.model_copy(update={"aspects": aspects, "detectors": detectors, "taught": None, **carried})


def _in_place(revision: Revision, codebook: Codebook) -> Revision:
    """Under a name that exists, and replacing nothing, it redefines that aspect."""
    redefines = not revision.replaces and any(aspect.name == revision.name for aspect in codebook.aspects)
    return revision.model_copy(update={"replaces": [revision.name]}) if redefines else revision


def _check(codebook: Codebook, old: set[str], new: list[str]) -> None:
    if unknown := sorted(old - {aspect.name for aspect in codebook.aspects}):
        raise InsightError(f"There is no aspect called {unknown[0]!r}. Choose a listed one.")
    if not all(name.strip() for name in new) or len({name.strip().casefold() for name in new}) < len(new):
        raise InsightError("An aspect's name is empty or already taken. Give each a name of its own, or merge them.")
    if not 1 <= len(new) <= MOST:
        raise InsightError(f"That would leave {len(new)} aspects. Keep between 1 and {MOST}.")


def _aspect(revision: Revision, codebook: Codebook, heirs: Counter[str]) -> Aspect:
    whole = [old for old in codebook.aspects if old.name in revision.replaces and heirs[old.name] == 1]
    examples = revision.examples or [example for old in whole for example in old.examples][:3]
    return Aspect(**revision.model_dump(exclude={"replaces", "examples"}), examples=examples)


def _detector(revision: Revision, codebook: Codebook, heirs: Counter[str]) -> Detector:
    parts = [codebook.detectors[old] for old in revision.replaces if heirs[old] == 1]
    divided = [codebook.detectors[old] for old in revision.replaces if heirs[old] > 1]
    if divided or not parts:
        parts.append(_described(revision, divided))
    return Detector(
        direction=Array.of(np.vstack([part.direction.values() for part in parts])),
        cues=[cue for part in parts for cue in part.cues],
        entries=[entry for part in parts for entry in part.entries],
        split_from=[entry for part in parts for entry in part.split_from],
    )


def _described(aspect: Aspect, parents: list[Detector]) -> Detector:
    """From the library where it has that name, and otherwise from the aspect's own words."""
    for entry in entries():
        if entry.name.casefold() == aspect.name.casefold() and not parents:
            return scoring.library_detector(entry.name)
    texts = [text for text in (aspect.name, aspect.name_zh, aspect.definition, *aspect.examples) if text]
    own = unit(embed(texts).mean(axis=0) - 0.5 * embed(COMMON_GROUND).mean(axis=0))
    inherited = sum(np.atleast_2d(parent.direction.values()).mean(axis=0) for parent in parents)
    cues = [cue for cue in (f"{aspect.name.lower()}*", aspect.name_zh) if any(map(str.isalnum, cue))]
    return Detector(direction=Array.of(unit(own + 0.7 * inherited)), cues=cues)
