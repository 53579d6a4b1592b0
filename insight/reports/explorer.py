"""Searching a study's evidence, and marking in each text why it was found."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from operator import itemgetter
from typing import Any, get_args

import numpy as np
from django import forms
from django.http import Http404

from insight.reports.index import Index
from insight.reports.index.columns import Described
from insight.studies.evidence import MENTION_FIELDS
from insight.studies.models import EvidenceRow, MentionRow
from tools.facts.corpus import Corpus, Mask, Rows
from tools.records import Evidence, Mention, Passage, Polarity, TextField
from tools.report import citations
from tools.report.excerpts import excerpt
from tools.report.facts import Selection

LISTED_LENGTH = 900
MOST_OPTIONS = 300
SEARCH_TERM = re.compile(r'"([^"]+)"|([^\s"]+)')


class Filters(forms.Form):
    q = forms.CharField(required=False, max_length=200)
    record = forms.CharField(required=False)
    kind = forms.ChoiceField(required=False, choices=[("review", "review"), ("post", "post")])
    aspect = forms.CharField(required=False, strip=False)
    polarity = forms.ChoiceField(required=False, choices=[(name, name) for name in get_args(Polarity)])
    product = forms.CharField(required=False, strip=False)
    variant = forms.CharField(required=False, strip=False)
    stars = forms.IntegerField(required=False, min_value=1, max_value=5)
    since = forms.DateField(required=False)
    until = forms.DateField(required=False)
    verified = forms.NullBooleanField(required=False, widget=forms.TextInput)
    vine = forms.NullBooleanField(required=False, widget=forms.TextInput)


@dataclass(frozen=True)
class Piece:
    text: str
    passage: bool
    searched: bool


@dataclass(frozen=True)
class Shown:
    record: Evidence
    title: list[Piece]
    text: list[Piece]
    cut: bool
    details: list[str]
    url: str | None
    language: str
    marked: Sequence[Passage]


def fact_named(index: Index, fact_id: str | None) -> Described | None:
    if fact_id and fact_id not in index.contents.facts:
        raise Http404
    return index.fact(fact_id) if fact_id else None


def narrowed(index: Index, mask: Mask, filters: dict[str, Any]) -> Mask:
    """A record that does not state a value matches no filter on it."""
    given = {name: filters[name] for name in Filters.base_fields if filters.get(name) not in (None, "")}
    terms = search_terms(given.pop("q", ""))
    if of_mentions := {name: given.pop(name) for name in ("aspect", "polarity") if name in given}:
        mask = mask & index.mentioning(**of_mentions)
    for name, wanted in given.items():
        mask = mask & _matching(index, name, wanted)
    return index.words.narrowed(mask, terms) if terms else mask


def options(index: Index, mask: Mask, filters: dict[str, Any]) -> dict[str, list[tuple[str, str]]]:
    """The products among these records, and the variants of the chosen product, as values and labels."""
    product, contents = filters.get("product"), index.contents
    of_product = mask & index.having("product", product) if product else mask
    return {
        "products": _commonest(index, "product", mask, product, contents.product_names),
        "variants": _commonest(index, "variant", of_product, filters.get("variant"), contents.labels["variant"]),
    }


def records_at(index: Index, rows: Rows) -> list[Evidence]:
    named = {"set__in": index.contents.sets, "evidence_id__in": [key.decode() for key in index.columns["id"][rows]]}
    found = map(Evidence.model_validate_json, EvidenceRow.objects.filter(**named).values_list("data", flat=True))
    records = {record.id: record for record in found}
    # Sorted here: asked to, SQLite would rather read every mention in order than use the index.
    mentions = MentionRow.objects.filter(**named).values("pk", "evidence_id", *MENTION_FIELDS)
    for row in sorted(mentions, key=itemgetter("pk")):
        records[row["evidence_id"]].mentions.append(Mention.model_validate(row))
    return [records[key] for key in sorted(records)]


def shown(record: Evidence, selection: Selection | None, filters: dict[str, Any]) -> Shown:
    """With no fact to explain, every opinion in the text is marked, or those that were asked for."""
    aspect, sides = (
        filters.get("aspect"),
        [filters["polarity"]] if filters.get("polarity") else ["positive", "negative"],
    )
    opinions = [m for m in record.mentions if m.polarity in sides and aspect in (None, "", m.aspect)]
    passages: Sequence[Passage] = Corpus([record]).passages(selection, record) if selection else opinions
    terms = search_terms(filters.get("q", ""))
    length = len(record.text) if filters.get("record") else LISTED_LENGTH
    return Shown(
        record=record,
        title=_pieces(record.title or "", _ranges(passages, "title"), terms, LISTED_LENGTH),
        text=_pieces(record.text, _ranges(passages, "text"), terms, length),
        cut=len(record.text) > length,
        details=citations.details(record),
        url=citations.link(record),
        language=citations.script_language(record.text),
        marked=passages,
    )


def _matching(index: Index, name: str, wanted: Any) -> Mask:
    match name:
        case "record":
            found = index.columns["id"] == wanted.encode()
        case "stars":
            found = np.floor(index.columns["rating"] + 0.5) == wanted
        case "since":
            found = index.columns["date"] >= np.datetime64(wanted)
        case "until":
            found = index.columns["date"] <= np.datetime64(wanted)
        case _:
            found = index.having(name, str(wanted))
    return np.asarray(found)


def search_terms(query: str) -> list[str]:
    return sorted({phrase or word for phrase, word in SEARCH_TERM.findall(query.lower())})


def _commonest(index: Index, column: str, mask: Mask, chosen: str | None, names: list[str]) -> list[tuple[str, str]]:
    values = index.contents.labels[column]
    counts = np.bincount(index.columns[column][mask], minlength=len(values))
    codes = [code for code in 1 + np.argsort(-counts[1:], kind="stable")[:MOST_OPTIONS] if counts[code]]
    codes += [values.index(chosen)] if chosen and chosen in values else []
    listed = {values[code]: f"{names[code]} ({counts[code]:,})" for code in codes}
    if chosen:
        listed.setdefault(chosen, f"{chosen} (0)")
    return list(listed.items())


def _ranges(passages: Sequence[Passage], field: TextField) -> list[range]:
    return [range(passage.start, passage.end) for passage in passages if passage.field == field]


def _pieces(text: str, passages: list[range], terms: list[str], length: int) -> list[Piece]:
    """The text around its first mark, split wherever a passage or a search term begins or ends."""
    found = [range(*hit.span()) for term in terms for hit in re.finditer(re.escape(term), text, re.IGNORECASE)]
    focus = next(iter(found + passages), range(0))
    part = excerpt(text, focus.start, focus.stop, length)
    shift = part.start - focus.start
    edges = {edge + shift for mark in found + passages for edge in (mark.start, mark.stop)}
    cuts = [0, *sorted(edge for edge in edges if 0 < edge < len(part.text)), len(part.text)]
    return [
        Piece(part.text[start:end], _covers(passages, start - shift), _covers(found, start - shift))
        for start, end in pairwise(cuts)
        if start < end
    ]


def _covers(marks: list[range], position: int) -> bool:
    return any(position in mark for mark in marks)
