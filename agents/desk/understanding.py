"""What a question is about: its topic, side and groups, and any subject that the study knows nothing of."""

import re
from dataclasses import dataclass
from functools import cached_property

from agents.desk.calls import Side
from agents.desk.dossier import Dossier
from agents.desk.screening import concerns_safety
from agents.desk.subjects import subjects_in, unknown_words, without
from agents.desk.words import captured, patterns, says
from tools.analysis import embed, glance
from tools.facts.tags import family_of
from tools.keywords.matching import is_unspaced
from tools.report.facts import tagged

# Cosines with an aspect: to be the topic, to outrank one that a word names, and to be no stranger to the study.
MEANT, SURELY_MEANT, NEAR = 0.4, 0.55, 0.33
FAINT = 0.25  # of the whole question, where a few of its words are surely about an aspect
SURE_TONE = 0.85
SAME_PRODUCT = 0.75  # the cosine between two names
FEWEST, RARE = 3, 0.002  # texts that must hold a word; and their share, if nothing else ties the question to them
MOST_UNKNOWN = 5
EITHER_WAY = re.compile(r"([好够稳行])不\1")  # "good or not" takes no side


@dataclass
class Question:
    text: str
    dossier: Dossier

    def __post_init__(self) -> None:
        found = subjects_in(self.text, self.dossier)
        if not found.topics and not any(says(found.rest, hint) for hint in ("speakers", "compare", "how_many")):
            # With no word of people, "calls" or "photos" is what is judged, and not who is asked.
            uses = [key for key in found.groups if family_of(key) == "purpose"]
            found = other if (other := subjects_in(self.text, self.dossier, ignoring=uses)).topics else found
        self.rest, self.named, self.groups = found.rest, found.topics, found.groups
        self.unknown = [words for words in unknown_words(self.rest)[:MOST_UNKNOWN] if not self._is_the_category(words)]

    def asks(self, hint: str) -> bool:
        return says(self.rest, hint)

    @cached_property
    def topic(self) -> str:
        if concerns_safety(self.text):
            return "safety"
        if says(self.text, "return"):
            return "return"
        cosines = self._cosines(self.text)
        meant, *_ = sorted(cosines, key=lambda key: -cosines[key]) or [""]
        if self.aspects:
            return meant if cosines.get(meant, 0) >= SURELY_MEANT else self.aspects[0]
        if self.asks("rating"):
            return "rating"
        described = [*self.unknown, self.text] if self.unknown or self.named else []
        is_meant = any(cosine >= MEANT for words in described for cosine in self._cosines(words).values())
        return meant if is_meant and cosines[meant] >= FAINT else next(iter(self.named), "")

    @cached_property
    def aspects(self) -> list[str]:
        """Those that its words name, the likeliest first. One that is not the library's has only its name."""
        cosines = self._cosines(self.text)
        return sorted((key for key in self.named if family_of(key) == "aspect"), key=lambda key: -cosines.get(key, 1))

    @cached_property
    def stated_side(self) -> Side:
        text = EITHER_WAY.sub(",", self.text)
        for key in (key for key in self.groups if key in ("stars:low", "stars:high")):
            text = without(key, text)  # "bad reviews" says whom to ask, and not what
        against = says(text, "complaint")
        in_favour = says(patterns("hints")["complaint"].sub(",", text), "praise")  # "not satisfied" is no praise
        return "either" if against == in_favour else "complaint" if against else "praise"

    @cached_property
    def side(self) -> Side:
        """A question can describe a fault without any word of complaint: "it takes for ever"."""
        if self.topic in ("safety", "return", "rating"):
            return "either"
        if self.stated_side != "either" or family_of(self.topic) != "aspect" or not self.unknown:
            return self.stated_side
        if EITHER_WAY.search(self.text):
            return "either"
        tones = [glance(words).complaint for words in (self.text, " ".join(self.unknown))]
        return "complaint" if tones[0] >= SURE_TONE or min(tones) >= 0.7 else "either"

    @cached_property
    def strangers(self) -> list[str]:
        """Words that stand where a subject does, and that the study's texts do not speak of."""
        # Chinese words cannot be looked up in other languages' texts, so beside a known topic fewer places count.
        subjects = [words for words in self.unknown_in("subject") if not (self.topic and is_unspaced(words))]
        placed = [*subjects, *self.unknown_in("asker"), *self.unknown_in("qualifier"), *self.unknown_in("rival")]
        return [words for words in self.unknown if words in placed and self._is_absent(words)]

    def unknown_in(self, place: str) -> list[str]:
        spans = [captured(found) for found in patterns("places")[place].finditer(self.rest)]
        return [words for words in self.unknown if any(words in span for span in spans)]

    def _is_absent(self, words: str) -> bool:
        corpus, seen = self.dossier.draft.corpus, glance(words)
        if self.topic and (self._cosines(words).get(self.topic, 0) >= NEAR or seen.complaint >= SURE_TONE):
            return False
        of_texts = any(map(self.asks, ("speakers", "quotes", "how_many"))) or self.stated_side != "either"
        fewest = FEWEST if of_texts else max(FEWEST, RARE * len(corpus.records))
        pieces = [piece for piece in words.split()[:3] if not (self.topic and piece.endswith(("ing", "ed", "ly")))]
        return any(corpus.count(tagged(f"word:{piece}")) < fewest for piece in pieces)

    def _cosines(self, text: str) -> dict[str, float]:
        """With the study's particular aspects, under their present names."""
        draft, found = self.dossier.draft, dict[str, float]()
        particular = set(draft.basis.specific).intersection(self.dossier.aspects).difference(draft.too_general)
        for name, cosine in sorted(glance(text).aspects.items(), key=lambda pair: pair[1]):
            found |= {f"aspect:{heir}": cosine for heir in self.dossier.heirs[name] if heir in particular}
        return found

    def _is_the_category(self, words: str) -> bool:
        """In the other language, which the brief may not give."""
        return float(embed([words])[0] @ embed([self.dossier.draft.brief.category])[0]) >= SAME_PRODUCT
