"""A fact's number, base and interval as text."""

from dataclasses import dataclass

from babel.numbers import format_currency

from tools.language import LOCALES, Language, gettext_noop, translate
from tools.report.facts import Fact, Unit

DAYS_IN_MONTH = 30.44
LEVEL = "95%"  # kept out of messages, where gettext's tools would read "% i" as a placeholder
SUFFIXES = {"en": {"share": "%", "ratio": "×"}, "zh": {"share": "%", "ratio": "倍"}}
NOUNS = {
    "reviews": (gettext_noop("{number} review"), gettext_noop("{number} reviews")),
    "posts": (gettext_noop("{number} post"), gettext_noop("{number} posts")),
    "texts": (gettext_noop("{number} text"), gettext_noop("{number} texts")),
    "products": (gettext_noop("{number} product"), gettext_noop("{number} products")),
    "rows": (gettext_noop("{number} row"), gettext_noop("{number} rows")),
    "units": (gettext_noop("{number} unit"), gettext_noop("{number} units")),
    "resamples": (gettext_noop("{number} resample"), gettext_noop("{number} resamples")),
    "opinions": (gettext_noop("{number} opinion"), gettext_noop("{number} opinions")),
    "points": (gettext_noop("{number} point"), gettext_noop("{number} points")),
    "stars": (gettext_noop("{number} star"), gettext_noop("{number} stars")),
    "days": (gettext_noop("{number} day"), gettext_noop("{number} days")),
    "weeks": (gettext_noop("{number} week"), gettext_noop("{number} weeks")),
    "months": (gettext_noop("{number} month"), gettext_noop("{number} months")),
    "years": (gettext_noop("{number} year"), gettext_noop("{number} years")),
}


@dataclass(frozen=True)
class Figures:
    language: Language
    currency: str = "USD"

    def value(self, fact: Fact) -> str:
        return self.amount(fact.value, fact.unit)

    def amount(self, value: float, unit: Unit) -> str:
        if unit == "price":
            return format_currency(value, self.currency, locale=LOCALES[self.language])
        if unit == "months":
            return self._duration(value)
        number = _number(value, unit)
        return self.counted(number, unit) if unit in NOUNS else number + SUFFIXES[self.language].get(unit, "")

    def counted(self, number: str, noun: str) -> str:
        one, many = NOUNS[noun]
        return self._fill(one if number.lstrip("−") == "1" else many, number=number)

    def base(self, fact: Fact) -> str:
        """What the value rests on, without suggesting a division that did not produce it."""
        base = self.counted(f"{fact.base:,}", fact.counted)
        if fact.unit == "share" or (is_tally(fact) and fact.hits != fact.base):
            base = self._fill(gettext_noop("{hits} of {base}"), hits=f"{fact.hits:,}", base=base)
        if fact.uncorrected is not None:
            share = self.amount(fact.uncorrected, fact.unit)
            base = self._fill(gettext_noop("corrected from {share}, {base}"), share=share, base=base)
        if fact.weighted:
            return self._fill(gettext_noop("weighted; {base}"), base=base)
        if fact.unit == "share" and not fact.corrected and abs(fact.value * fact.base - fact.hits) > 0.001 * fact.base:
            return self._fill(gettext_noop("adjusted; {base}"), base=base)
        return base

    def basis(self, fact: Fact) -> str:
        """All that is known of how sure the value is."""
        return " · ".join(filter(None, (self.base(fact), self.interval(fact), _p_value(fact.p_value))))

    def interval(self, fact: Fact) -> str:
        if fact.interval is None:
            return ""
        if fact.unit in ("months", "price"):
            low, high = (self.amount(end, fact.unit) for end in fact.interval)
        else:
            low, high = (_number(end, fact.unit) for end in fact.interval)
            if low == high and fact.interval[0] != fact.interval[1]:
                low, high = (_number(end, fact.unit, finer=1) for end in fact.interval)
            high += SUFFIXES[self.language].get(fact.unit, "")
        if fact.interval[0] < 0 or fact.unit == "months":
            return self._fill(gettext_noop("{level} interval {low} to {high}"), level=LEVEL, low=low, high=high)
        return self._fill(gettext_noop("{level} interval {low}–{high}"), level=LEVEL, low=low, high=high)

    def _duration(self, months: float) -> str:
        days = months * DAYS_IN_MONTH
        if days < 0.5:
            return self._fill(gettext_noop("under a day"))
        if days < 6.5 or 7.5 < days < 12:
            return self.counted(str(max(1, round(days))), "days")
        if days < 28.5 or 35 < days < 53:
            return self.counted(str(round(days / 7)), "weeks")
        if months < 23.5:
            return self.counted(str(round(months)), "months")
        return self.counted(_decimal(months / 12, 1).removesuffix(".0"), "years")

    def _fill(self, template: str, **values: str) -> str:
        return translate(template, self.language).format(**values)


def is_tally(fact: Fact) -> bool:
    """Whether the value is the number of supporting records itself."""
    return fact.unit == "count" and fact.value == fact.hits and fact.measure.method != "distinct"


def _p_value(p_value: float | None) -> str:
    if p_value is None:
        return ""
    return "p < 0.001" if p_value < 0.001 else f"p = {p_value:.3f}"


def _number(value: float, unit: Unit, finer: int = 0) -> str:
    if unit == "share":
        return _percent(100 * value, finer)
    if unit == "points":
        return _decimal(100 * value, (abs(value) < 0.01) + finer).removesuffix(".0")
    digits = {"count": 0, "weight": 2, "stars": 3 if 0 < abs(value) < 0.0095 else 2}.get(unit, 1)
    return _decimal(value, digits + finer)


def _percent(percent: float, finer: int) -> str:
    """Rounding never turns some into none, or most into all."""
    if 0 < percent < 0.05:
        return "<0.1"
    if 99.95 <= percent < 100 - 1e-9:
        return ">99.9"
    near_an_end = 0 < abs(percent) < 2.95 or 99.05 < percent < 100
    return _decimal(percent, near_an_end + finer)


def _decimal(value: float, digits: int) -> str:
    return f"{value:z,.{digits}f}".replace("-", "−")
