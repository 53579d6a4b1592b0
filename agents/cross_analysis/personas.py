"""A segment as a person reads it at gate 2: its name and the rules that bound it."""

from collections.abc import Mapping

from pydantic import BaseModel

from agents.cross_analysis.attribution import MOST_SEGMENTS, Segment, goes_with, mostly_faulted, segment_by_hand
from agents.cross_analysis.confirming import is_refuted
from agents.cross_analysis.overview import Member, sample_members
from agents.edits import Edits, Signs
from agents.study import FEWEST_VOICES, Study, complaint
from tools.facts.tags import family_of, value_of
from tools.language import Label
from tools.report.facts import Selection, tagged
from tools.report.sentences import Slot, say, series

BOUGHT_FOR = ("children", "teenagers", "babies", "partners", "parents", "relatives", "families", "pets", "guests")


class Persona(BaseModel):
    id: str
    name: Slot
    boundary: Slot  # the rule that decides who is a member
    rules: list[Slot]  # further ones, for targeting
    segment: Segment
    evidence_ids: list[str]
    sample: list[Member]


def persona_id(segment: Segment) -> str:
    return "persona-" + "-".join(segment.anchors[0].replace(":", " ").split())


def draft_personas(study: Study, found: Mapping[str, Segment]) -> list[Persona]:
    """With the signs that people chose. Dropped ones are among them, so that they can be brought back."""
    segments = {key: _visible(study, segment) for key, segment in _bounded(study, found).items()}
    kept = [segment for key, segment in segments.items() if key not in study.edits.dropped_personas]
    return [
        Persona(
            id=key,
            name=_name(study, segment),
            boundary=_boundary(study, segment),
            rules=_rules(study, segment, [other for other in kept if other.anchors[0] not in segment.anchors]),
            segment=segment,
            evidence_ids=[record.id for record in study.corpus.matching(members(study, segment))],
            sample=sample_members(study, segment.anchors, members(study, segment)),
        )
        for key, segment in segments.items()
    ]


def as_edited(persona: Persona, edits: Edits) -> Persona:
    name, rules = edits.persona_names.get(persona.id), edits.persona_rules.get(persona.id)
    return persona.model_copy(
        update={
            "name": Label.verbatim(name) if name else persona.name,
            "rules": persona.rules if rules is None else [*map(Label.verbatim, rules)],
        }
    )


def members(study: Study, segment: Segment) -> Selection:
    return segment.selection & study.core


def can_bound(study: Study, signs: Signs) -> bool:
    """A persona needs a few people, and others to compare them with."""
    group = signs.selection & study.core
    return study.corpus.voices(group) >= FEWEST_VOICES and study.corpus.count(group) < study.corpus.count(study.core)


def who(study: Study, segment: Segment) -> Slot:
    """The people, as a plural noun phrase."""
    first, named = segment.anchors[0], scene(study, segment)
    if not all(goes_with(study, tag, first) for tag in segment.anchors[1:]):  # as after a merge
        return say("people who mention {signs}", signs=series([*map(study.label, segment.anchors)], "or"))
    if family_of(first) == "trait":
        return say("people with {trait}", trait=named)
    if family_of(first) == "user":
        return say("people who buy for {users}", users=named) if value_of(first) in BOUGHT_FOR else named
    if family_of(first) == "place":
        return say("people who want one for {scene}", scene=named)
    return say("people who use it for {scene}", scene=named)


def scene(study: Study, segment: Segment) -> Slot:
    """The leading anchor, with the next if it is no small minority and the two read well in one phrase."""
    first = segment.anchors[0]
    families = ("place", "purpose") if family_of(first) in ("place", "purpose") else (family_of(first),)
    sizes = {tag: study.corpus.count(tagged(tag) & study.core) for tag in segment.anchors if family_of(tag) in families}
    return series([study.label(tag) for tag, size in sizes.items() if 3 * size >= sizes[first]][:2], "or")


def _bounded(study: Study, found: Mapping[str, Segment]) -> dict[str, Segment]:
    """A persona that someone has edited stays, even if other aspects would now put another in its place."""
    segments, chosen = dict(found), study.edits.persona_signs
    for key, signs in chosen.items():
        if (key not in found or found[key].signs != signs) and can_bound(study, signs):
            segments[key] = segment_by_hand(study, signs)
    surplus = [key for key in reversed(segments) if key not in chosen][: max(0, len(segments) - MOST_SEGMENTS)]
    return {key: segment for key, segment in segments.items() if key not in surplus}


def _visible(study: Study, segment: Segment) -> Segment:
    shown = study.shown()
    lists = {key: [name for name in getattr(segment, key) if name in shown] for key in ("apart", "concerns", "likes")}
    lists["concerns"] = [name for name in lists["concerns"] if not is_refuted(study, complaint(name))]
    return segment.model_copy(update=lists)


def _name(study: Study, segment: Segment) -> Slot:
    if segment.concerns and mostly_faulted(study, segment.concerns[0], members(study, segment)):
        return say("{who}, held back by {aspect}", who=who(study, segment), aspect=study.name(segment.concerns[0]))
    if segment.likes:
        return say("{who}, won by {aspect}", who=who(study, segment), aspect=study.name(segment.likes[0]))
    return who(study, segment)


def _boundary(study: Study, segment: Segment) -> Slot:
    signs, others = (series([*map(study.label, tags)], "or") for tags in (segment.anchors, segment.excluded))
    if segment.excluded:
        return say("Include people who mention {signs}, unless they mention {others}.", signs=signs, others=others)
    return say("Include people who mention {signs}.", signs=signs)


def _rules(study: Study, segment: Segment, others: list[Segment]) -> list[Slot]:
    rules: list[Slot] = []
    if aspects := (segment.apart or segment.likes or segment.concerns)[:2]:
        signs = series([*map(study.name, aspects)], "or")
        rules.append(
            say("Target searches that join “{category}” with {signs}.", category=study.brief.category, signs=signs)
        )
    if segment.companions:
        signs = series([*map(study.label, segment.companions)], "or")
        rules.append(say("Widen the audience with interests in {signs}.", signs=signs))
    if favourite := _favourite_product(study, segment):
        rules.append(say("Advertise on the page of {product}, where they gather.", product=study.label(favourite)))
    if others:
        signs = series([study.label(other.anchors[0]) for other in others], "or")
        rules.append(say("Leave out people who mention only {signs}.", signs=signs))
    else:
        rules.append(
            say("Leave out people who search for “{category}” and nothing more.", category=study.brief.category)
        )
    return rules


def _favourite_product(study: Study, segment: Segment) -> str | None:
    """The product whose reviews hold the most members beyond its fair share."""
    totals = study.corpus.counts("product:", study.core)
    share = study.corpus.count(members(study, segment)) / study.corpus.count(study.core)
    surplus = {
        tag: count - 1.5 * share * totals[tag]
        for tag, count in study.corpus.counts("product:", members(study, segment)).items()
    }
    best = max(surplus, key=lambda tag: surplus[tag], default=None)
    return best if best and surplus[best] >= 2 else None
