"""What a spot check does to ranks and grades. It comes after the cross-analysis, so the writer applies it."""

from agents.cross_analysis.signals import Signal, priority_of, urgency
from agents.study import FEWEST_VOICES, Study, complaint
from tools.facts.basis import CHECKED
from tools.facts.confidence import Grade
from tools.report.facts import Fact, Selection

HALF, MOST = 1 / 2, 2 / 3


def confirmation(study: Study, opinions: Selection) -> Fact | None:
    """The share of these opinions of the engine's that the person gave too, where the sample holds a few."""
    fact = study.find("precision", opinions, CHECKED) if study.corrected else None
    return fact if fact and fact.base >= FEWEST_VOICES else None


def is_refuted(study: Study, opinions: Selection) -> bool:
    """Most of them are wrong, beyond chance."""
    fact = confirmation(study, opinions)
    return bool(fact and fact.interval and fact.interval[1] < HALF)


def capped(study: Study, grade: Grade, opinions: Selection) -> Grade:
    if not (fact := confirmation(study, opinions)) or fact.value >= MOST:
        return grade
    return "low" if fact.value < HALF or grade == "low" else "medium"


def reranked(study: Study, signals: list[Signal]) -> list[Signal]:
    if not study.corrected:
        return signals
    weighed = [_reweighed(study, signal) for signal in signals]
    return sorted(weighed, key=lambda signal: (is_refuted(study, complaint(signal.aspect)), urgency(study, signal)))


def _reweighed(study: Study, signal: Signal) -> Signal:
    if is_refuted(study, complaint(signal.aspect)):
        return signal.model_copy(update={"proven": False, "priority": None, "trend": None, "kano": "undetermined"})
    if not (weight := study.weight(signal.aspect)):
        return signal
    if study.ranking == "stake":
        weight = weight.model_copy(update={"value": weight.value * _miscount(study, signal.aspect)})
    priority = priority_of(study, weight, signal.issues) if signal.proven else None
    return signal.model_copy(update={"weight": weight.value, "priority": priority})


def _miscount(study: Study, aspect: str) -> float:
    """The corrected share over the engine's. A few labels are noisy, so a gap that chance explains moves no rank."""
    share = study.fact("share", complaint(aspect))
    if not (share.uncorrected and share.interval) or share.interval[0] <= share.uncorrected <= share.interval[1]:
        return 1
    return share.value / share.uncorrected
