"""`guided`: what people said in earlier studies of a category, carried into this study's codebook."""

from collections import Counter
from collections.abc import Sequence

from pydantic import BaseModel

from tools.analysis.codebook import Codebook, Correction, Revision
from tools.analysis.matching import heirs
from tools.analysis.revising import rearranged
from tools.analysis.selection import GENERAL, MOST
from tools.analysis.teaching import learn
from tools.records import Aspect, Record


class Guidance(BaseModel):
    revisions: list[Revision] = []  # renames and merges, oldest first; what this study lacks is passed over
    corrections: list[Correction] = []  # oldest first, under the aspects' latest names; the last on a text holds
    aspects: list[Aspect] = []  # describes those that corrections name, in case this study does not find them


def guided(codebook: Codebook, records: Sequence[Record], guidance: Guidance) -> Codebook:
    """`records` are those that it was fitted on. Where the guidance changes nothing, the same codebook comes back."""
    result = _renamed(codebook, guidance.revisions)
    if corrections := _standing(guidance.corrections):
        result = _with_their_aspects(result, corrections, [*guidance.aspects, *guidance.revisions])
    return codebook if result is codebook else learn(result, records, [])


def _renamed(codebook: Codebook, revisions: Sequence[Revision]) -> Codebook:
    for revision in revisions:
        names = {_key(name) for name in (*revision.replaces, revision.name)}
        old = [aspect.name for aspect in codebook.aspects if _key(aspect.name) in names]
        if old and not (old == [revision.name] and revision.name in codebook.settled):
            codebook = rearranged(codebook, [revision.model_copy(update={"replaces": old})])
            codebook.settled = sorted({*codebook.settled, revision.name})
    return codebook


def _standing(corrections: Sequence[Correction]) -> list[Correction]:
    """The last correction of each text, still oldest first."""
    last = {(each.whole, each.title or None, each.text): at for at, each in enumerate(corrections)}
    return [corrections[at] for at in sorted(last.values())]


def _with_their_aspects(codebook: Codebook, corrections: list[Correction], described: list[Aspect]) -> Codebook:
    """Each aspect that people named takes over those that mean the same here, or else is added."""
    known = {_key(aspect.name): aspect for aspect in [*described, *codebook.aspects]}
    uses = Counter(opinion.aspect for correction in corrections for opinion in correction.opinions)
    for name in uses:
        known.setdefault(_key(name), Aspect(name=name, name_zh=name, definition=name))
    named = {name: known[_key(name)] for name, _ in uses.most_common()}
    theirs = list({aspect.name: aspect for aspect in named.values()}.values())
    corrections = [correction.renamed({old: new.name for old, new in named.items()}) for correction in corrections]
    settled = sorted({*codebook.settled, *(aspect.name for aspect in theirs)})
    codebook = codebook.model_copy(update={"corrections": corrections, "settled": settled})
    taken = heirs(codebook, theirs)
    revisions = [Revision(**dict(x) | {"replaces": taken[x.name]}) for x in theirs if x.name in taken]
    return _fitted_in(codebook, revisions)


def _fitted_in(codebook: Codebook, revisions: list[Revision]) -> Codebook:
    """In a full codebook, the least discussed library aspects make room, and then people's least used stay out."""
    replaced = {name for revision in revisions for name in revision.replaces}
    added = [revision for revision in revisions if not revision.replaces]
    spare = [
        aspect.name
        for aspect in reversed(codebook.aspects)
        if aspect.name not in {*replaced, *codebook.settled, GENERAL} and codebook.detectors[aspect.name].entries
    ]
    excess = max(len(codebook.aspects) - len(replaced) + len(revisions) - MOST, 0)
    out = added[::-1][: max(excess - len(spare), 0)]
    return rearranged(codebook, [revision for revision in revisions if revision not in out], spare[:excess])


def _key(name: str) -> str:
    return name.strip().casefold()
