"""A study's evidence, indexed by tag."""

import copy
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from tools.facts.phrases import contains
from tools.facts.tags import family_of, tags_of, value_of
from tools.keywords.matching import LETTER, is_unspaced, lower, singular
from tools.records import Evidence, Passage, TextField
from tools.report.facts import Selection
from tools.report.spot_labels import SpotLabels

Mask = NDArray[np.bool_]
Rows = NDArray[np.intp]


class Corpus:
    def __init__(self, evidence: Sequence[Evidence]) -> None:
        self.records = sorted(evidence, key=lambda record: record.id)
        self.row_of = {record.id: row for row, record in enumerate(self.records)}
        self._passages: dict[str, dict[int, list[Passage]]] = defaultdict(dict)
        for row, record in enumerate(self.records):
            for tag, passage in tags_of(record):
                found = self._passages[tag].setdefault(row, [])
                if passage:
                    found.append(passage)
        self._rows = {tag: np.fromiter(rows, np.intp, len(rows)) for tag, rows in self._passages.items()}
        self._texts: dict[str, list[tuple[int, Passage, str]]] = {}
        self._families: dict[str, list[str]] = defaultdict(list)
        for tag in sorted(self._rows):
            self._families[family_of(tag)].append(tag)

    def with_spot_check(self, labels: SpotLabels) -> "Corpus":
        """The same index, with a tag on each review that had a part in it."""
        parts = {"spot:labelled": labels.opinions, "spot:skipped": labels.skipped, "spot:taught": labels.taught}
        marked = copy.copy(self)
        marked._passages = self._passages | {tag: {self.row_of[key]: [] for key in ids} for tag, ids in parts.items()}
        marked._rows = {tag: rows for tag, rows in self._rows.copy().items() if tag not in parts}
        return marked

    def select(self, selection: Selection) -> Mask:
        mask = ~self._any(selection.lacking)
        for group in selection.having:
            mask &= self._any(group)
        return mask

    def count(self, selection: Selection) -> int:
        return int(np.count_nonzero(self.select(selection)))

    def matching(self, selection: Selection) -> list[Evidence]:
        return [self.records[row] for row in np.flatnonzero(self.select(selection)).tolist()]

    def counts(self, prefix: str, among: Selection) -> dict[str, int]:
        """How many of the selected records have each tag with this prefix, the commonest first."""
        mask = self.select(among)
        tags = [tag for tag in self._families[family_of(prefix)] if tag.startswith(prefix)]
        counts = [(tag, int(np.count_nonzero(mask[self._rows[tag]]))) for tag in tags]
        return {tag: count for tag, count in sorted(counts, key=lambda item: -item[1]) if count}

    def passages(self, selection: Selection, record: Evidence) -> list[Passage]:
        """Why the record was selected: the passages of the first group of tags that has any."""
        row = self.row_of[record.id]
        for group in selection.having:
            if found := [passage for tag in group for passage in self._passages_of(tag).get(row, ())]:
                return found
        return []

    def voices(self, selection: Selection) -> int:
        return len({record.author or record.id for record in self.matching(selection)})

    @cached_property
    def ratings(self) -> NDArray[np.float64]:
        return np.array([record.rating or np.nan for record in self.records], dtype=float)

    @cached_property
    def dates(self) -> NDArray[np.datetime64]:
        return np.array([record.date for record in self.records], dtype="datetime64[D]")

    @cached_property
    def cluster_names(self) -> list[str]:
        """Texts about one product, or in one thread, are not independent. A post with no thread is its own."""
        return [
            f"product:{record.product or ''}" if record.kind == "review" else f"thread:{record.thread_id or record.id}"
            for record in self.records
        ]

    @cached_property
    def clusters(self) -> Rows:
        numbers: dict[str, int] = {}
        return np.array([numbers.setdefault(name, len(numbers)) for name in self.cluster_names], dtype=np.intp)

    def _any(self, tags: Iterable[str]) -> Mask:
        mask = np.zeros(len(self.records), dtype=bool)
        for tag in tags:
            if tag not in self._rows:
                self._rows[tag] = np.array(list(self._passages_of(tag)), dtype=np.intp)
            mask[self._rows[tag]] = True
        return mask

    def _passages_of(self, tag: str) -> dict[int, list[Passage]]:
        if tag not in self._passages:
            self._passages[tag] = self._resolve(tag)
        return self._passages[tag]

    def _resolve(self, tag: str) -> dict[int, list[Passage]]:
        """The tags that are too many to index: one for each id, and one for each phrase."""
        family, value = family_of(tag), value_of(tag)
        if family == "id" and value in self.row_of:
            return {self.row_of[value]: []}
        if family == "word":
            return self._saying(value)
        if family != "says":
            return {}
        within, _, phrase = value.rpartition("/")
        found: dict[int, list[Passage]] = {}
        for row, passage, text in self._texts_of(within):
            if phrase in text and contains(text, phrase):
                found.setdefault(row, []).append(passage)
        return found

    def _saying(self, words: str) -> dict[int, list[Passage]]:
        stem = singular(words.lower()).removesuffix("y") if len(words) > 4 else words.lower()
        whole = rf"(?<!{LETTER}){re.escape(stem)}(?:y|ies|e?s)?(?!{LETTER})"
        pattern, found = re.compile(re.escape(stem) if is_unspaced(stem) else whole, re.I), {}
        for row, record in enumerate(self.records):
            fields: dict[TextField, str] = {"text": record.text, "title": record.title or ""}
            hits = ((field, pattern.search(text)) for field, text in fields.items() if stem in text.lower())
            if passages := [Passage(field=field, start=hit.start(), end=hit.end()) for field, hit in hits if hit]:
                found[row] = passages
        return found

    def _texts_of(self, tag: str) -> list[tuple[int, Passage, str]]:
        """In lower case. Many phrases are looked for in the same passages."""
        if tag not in self._texts:
            own = ((row, passage) for row, passages in self._passages_of(tag).items() for passage in passages)
            self._texts[tag] = [(row, passage, lower(passage.within(self.records[row]))) for row, passage in own]
        return self._texts[tag]
