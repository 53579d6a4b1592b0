"""Turn a report's sentences into text in the reader's language."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from string import Formatter

from tools.language import Label, Language, translate
from tools.report.facts import Fact
from tools.report.figures import Figures, is_tally
from tools.report.sentences import Figure, Prose, Sentence, Series, Slot

# What stands between the items of a series, and before its last.
JOINERS = {
    "en": {"and": (", ", " and "), "or": (", ", " or "), "comma": (", ", ", "), "sentences": (" ", " ")},
    "zh": {"and": ("、", "和"), "or": ("、", "或"), "comma": ("、", "、"), "sentences": ("", "")},
}
# Between Chinese names that are themselves pairs, such as 盖子与手柄.
JOINED, STRONGER = re.compile("[和与或]"), {"和": "以及", "或": "，或者"}
BRACKETS = {"en": " ({})", "zh": "（{}）"}
# An ordinary word, unlike "iPhone", "reviews.csv" or "r/audio".
PLAIN_WORD = re.compile(r"[a-zà-ÿ][a-zà-ÿ'’-]*(?=$|[\s,:;?!]|\.(\s|$))")
SENTENCE_END = re.compile(r"[.?!][”’)]?\s+$")
COUNTED_NOUN = re.compile(r"^( (?:review|post|text|product|row|thread|platform|author|owner|buyer|comment))s\b")


@dataclass(frozen=True)
class Span:
    text: str
    fact: str | None = None
    aside: bool = False  # the bracketed base or interval that follows a figure


class Wording:
    def __init__(self, facts: Mapping[str, Fact], language: Language, currency: str = "USD") -> None:
        self.facts = facts
        self.language = language
        self.figures = Figures(language, currency)

    def text(self, slot: Slot) -> str:
        return "".join(span.text for span in self.spans(slot))

    def spans(self, slot: Slot) -> list[Span]:
        return self._capitalised(self._spans(slot))

    def _spans(self, slot: Slot) -> list[Span]:
        match slot:
            case Label():
                spans = [Span(slot.of(self.language))]
            case Figure():
                spans = self._figure(slot)
            case Series():
                spans = self._series(slot)
            case Prose() if slot.draft and slot.language != self.language:
                spans = self._spans(slot.draft)
            case Sentence():
                spans = self._sentence(slot)
        return [span for span in spans if span.text]

    def _sentence(self, sentence: Sentence) -> list[Span]:
        spans: list[Span] = []
        template = sentence.template if isinstance(sentence, Prose) else translate(sentence.template, self.language)
        for literal, name, _, _ in Formatter().parse(template):
            after_one = spans and spans[-1].fact and spans[-1].text == "1"
            spans.append(Span(COUNTED_NOUN.sub(r"\1", literal) if after_one else literal))
            if name is not None:
                word = self.spans if SENTENCE_END.search("".join(span.text for span in spans[-2:])) else self._spans
                spans += word(sentence.slots[name])
        return spans

    def _series(self, series: Series) -> list[Span]:
        items = [spans for item in series.items if (spans := self._spans(item))]
        between, before_last = JOINERS[self.language][series.joiner]
        if any(JOINED.search(span.text) for item in items for span in item):
            before_last = STRONGER.get(before_last, before_last)
        spans = items[0] if items else []
        for position, item in enumerate(items[1:], start=2):
            spans.append(Span(before_last if position == len(items) else between))
            spans += self._capitalised(item) if series.joiner == "sentences" else item
        return spans

    def _figure(self, figure: Figure) -> list[Span]:
        fact = self.facts[figure.fact]
        if figure.show in ("hits", "base"):
            return [Span(f"{fact.hits if figure.show == 'hits' else fact.base:,}", figure.fact)]
        if figure.show == "full" and is_tally(fact):
            return [Span(self.figures.base(fact), figure.fact)]
        spans = [Span(self.figures.value(fact), figure.fact)]
        if figure.show != "value":
            aside = (figure.show == "interval" and self.figures.interval(fact)) or self.figures.base(fact)
            if fact.corrected and figure.show == "full":  # its interval is far wider than its base suggests
                aside = self.figures.basis(fact)
            spans.append(Span(BRACKETS[self.language].format(aside), figure.fact, aside=True))
        return spans

    def _capitalised(self, spans: list[Span]) -> list[Span]:
        if self.language != "en" or not spans or not PLAIN_WORD.match(text := spans[0].text):
            return spans
        return [replace(spans[0], text=text[0].upper() + text[1:]), *spans[1:]]
