"""W1: one signal for each aspect, fused across sources, with its cost in stars, KANO class and trend."""

from typing import Literal

from pydantic import BaseModel

from agents.artifacts import Artifact
from agents.context import Context
from agents.cross_analysis.issues import Issue, issues_of
from agents.study import FEWEST_VOICES, Study, complaint, opinion, praise
from tools import statistics
from tools.facts import confidence
from tools.facts.basis import RATED, REVIEWS
from tools.facts.tags import HAZARD
from tools.report.facts import Fact

ALPHA = 0.05
P0_STARS, P1_STARS = 0.08, 0.02
P0_SHARE_OF_LOW = 0.15
LEAST_TREND = 1.15  # a year
TAKEN_FOR_GRANTED = 5  # complaints for each text of praise


class Signal(BaseModel):
    aspect: str
    complaints: int  # different people, as is `praise`
    praise: int
    tone: float  # praise less complaint among opinions, from -1 to 1, each source weighted by its confidence
    weight: float  # by `Study.ranking`
    proven: bool  # its link to ratings survives the number of aspects tested
    priority: Literal["P0", "P1"] | None
    kano: statistics.KanoClass
    trend: Literal["rising", "falling"] | None
    issues: list[Issue]


class Signals(Artifact):
    signals: list[Signal]  # what to fix first, first


def fuse(context: Context) -> Signals:
    study = Study(context)
    names = [name for name in study.shown() if study.corpus.voices(opinion(name)) >= FEWEST_VOICES]
    weights = [study.weight(name) for name in names]
    trends = [study.trend(name) for name in names]
    sources, classes = confidence.source_weights(study.basis), _kano(study, names)
    issues = {name: issues_of(study, name) for name in names}
    signals = [
        Signal(
            aspect=name,
            complaints=study.corpus.voices(complaint(name) & study.core),
            praise=study.corpus.voices(praise(name) & study.core),
            tone=_fused_tone(study, name, sources),
            weight=weight.value if weight else 0,
            proven=(proven := bool(real and weight and _low_end(weight) > (study.ranking == "odds"))),
            priority=priority_of(study, weight, issues[name]) if proven and weight else None,
            kano=classes[name],
            trend=_direction(trend) if moving and trend else None,
            issues=issues[name],
        )
        for name, weight, real, trend, moving in zip(
            names, weights, significant(weights), trends, significant(trends), strict=True
        )
    ]
    return Signals(signals=sorted(signals, key=lambda signal: urgency(study, signal)))


def significant(facts: list[Fact | None]) -> list[bool]:
    """Which comparisons stand, after a correction for the number that were made."""
    adjusted = iter(statistics.corrected([fact.p_value for fact in facts if fact]))
    return [fact is not None and next(adjusted) < ALPHA for fact in facts]


def urgency(study: Study, signal: Signal) -> tuple[bool, str, float]:
    """Odds say nothing of how common a complaint is, and are highest by chance where it is rare."""
    few, odds = signal.complaints < FEWEST_VOICES, study.ranking == "odds" and study.weight(signal.aspect)
    if not odds:
        return few, "", -signal.weight
    return few, signal.priority or "P2", -_low_end(odds)


def _low_end(fact: Fact) -> float:
    return fact.interval[0] if fact.interval else 0


def priority_of(study: Study, weight: Fact, issues: list[Issue]) -> Literal["P0", "P1"] | None:
    if issues and (issues[0].failure or "").startswith(HAZARD):
        return "P0"
    if study.ranking == "odds":
        return "P0" if weight.hits >= P0_SHARE_OF_LOW * weight.base else "P1"
    return "P0" if weight.value >= P0_STARS else "P1" if weight.value >= P1_STARS else None


def _kano(study: Study, aspects: list[str]) -> dict[str, statistics.KanoClass]:
    """A class stands only if the side that it rests on survives the number of aspects."""
    if study.ranking == "share":
        return dict.fromkeys(aspects, "undetermined")
    penalties, rewards = (significant([study.stars(side, a) for a in aspects]) for side in ("penalty", "reward"))
    classes = {}
    for aspect, hurts, pleases in zip(aspects, penalties, rewards, strict=True):
        effect = study.basis.star_effects(REVIEWS & RATED)[aspect]
        liked, disliked = (study.corpus.count(side(aspect) & REVIEWS) for side in (praise, complaint))
        found = statistics.kano(effect)
        # What nobody thinks to praise has no reward to measure.
        if found == "undetermined" and effect.penalty.value > 0 and TAKEN_FOR_GRANTED * liked <= disliked:
            found = "must_be"
        stands = {"must_be": hurts, "delighter": pleases, "performance": hurts or pleases}.get(found, True)
        classes[aspect] = found if stands else "undetermined"
    return classes


def _direction(trend: Fact) -> Literal["rising", "falling"] | None:
    return "rising" if trend.value >= LEAST_TREND else "falling" if trend.value <= 1 / LEAST_TREND else None


def _fused_tone(study: Study, aspect: str, weights: dict[str, float]) -> float:
    tones = {}
    for name, source in confidence.sources(study.basis).items():
        liked, disliked = (study.corpus.count(side(aspect) & source) for side in (praise, complaint))
        if liked + disliked:
            tones[name] = (liked - disliked) / (liked + disliked)
    return round(sum(weights[name] * tone for name, tone in tones.items()) / sum(weights[name] for name in tones), 4)
