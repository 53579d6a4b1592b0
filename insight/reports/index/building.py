"""Writing an index."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from agents.artifacts import Scope
from insight.reports.index.columns import CONTENTS, FACTS, Contents, Described, IndexedAspect
from insight.reports.index.words import words_write
from tools.facts import Corpus
from tools.facts.basis import Basis
from tools.language import Label
from tools.records import Aspect, Evidence
from tools.report import citations
from tools.report.facts import Selection, tagged
from tools.report.slots import captions
from tools.report.tree import Report
from tools.report.wording import Wording

CODED = ("kind", "product", "variant", "verified", "vine")
CODED_BY_MENTION = ("aspect", "polarity")


class _Masks(dict[Selection, int]):
    """Numbers each selection once, however many facts share it."""

    def __missing__(self, selection: Selection) -> int:
        return self.setdefault(selection, len(self))


def index_write(
    folder: Path, report: Report, scope: Scope, sets: list[str], evidence: Sequence[Evidence], hidden: list[str]
) -> None:
    basis = Basis(Corpus(evidence), scope.aspects, scope.products, scope.sources).with_spot_check(report.spot_check)
    corpus, records, masks = basis.corpus, basis.corpus.records, _Masks()
    coded = {name: _coded(getattr(record, name) for record in records) for name in CODED}
    coded |= {name: _coded(getattr(m, name) for r in records for m in r.mentions) for name in CODED_BY_MENTION}
    names = {record.product: citations.subject(record) for record in {r.product: r for r in records}.values()}
    contents = Contents(
        sets=sets,
        keywords=scope.keywords,
        labels={name: labels for name, (labels, _) in coded.items()},
        product_names=[names.get(product) or product for product in coded["product"][0]],
        aspects=[
            _aspect(aspect, masks)
            for aspect in scope.aspects
            if aspect.scope != "general" and aspect.name not in hidden
        ],
        sampling=basis.sampling,
        facts=_write_facts(folder / FACTS, _described(report, masks)),
    )
    columns = {
        "id": np.array([record.id.encode() for record in records], dtype=bytes),
        "date": corpus.dates,
        "rating": corpus.ratings,
        "weight": basis.sample.weights,
        "mention_row": np.repeat(np.arange(len(records)), [len(record.mentions) for record in records]),
        "masks": np.array([np.packbits(corpus.select(selection)) for selection in masks], dtype=np.uint8),
        **{name: codes for name, (_, codes) in coded.items()},
        **words_write(folder, [f"{r.id}\n{r.title or ''}\n{r.text}".lower() for r in records]),
    }
    for name, column in columns.items():
        np.save(folder / name, column)
    (folder / CONTENTS).write_text(contents.model_dump_json(), encoding="utf-8")


def _coded(values: Iterable[Any]) -> tuple[list[str], np.ndarray]:
    numbers = {"": 0}
    codes = [numbers.setdefault("" if value is None else str(value), len(numbers)) for value in values]
    return list(numbers), np.array(codes, dtype=np.int32)


def _aspect(aspect: Aspect, masks: _Masks) -> IndexedAspect:
    negative, positive = (masks[tagged(f"{side}:{aspect.name}")] for side in ("negative", "positive"))
    return IndexedAspect(name=Label(en=aspect.name, zh=aspect.name_zh), negative=negative, positive=positive)


def _described(report: Report, masks: _Masks) -> Iterator[Described]:
    shown = captions(report)
    en, zh = Wording(report.facts, "en", report.currency), Wording(report.facts, "zh", report.currency)
    for fact_id, fact in report.facts.items():
        selection, caption = fact.measure.of & fact.measure.among, shown.get(fact_id, ())
        yield Described(
            id=fact_id,
            selection=selection,
            mask=masks[selection],
            value=Label(en=en.figures.value(fact), zh=zh.figures.value(fact)),
            basis=Label(en=en.figures.basis(fact), zh=zh.figures.basis(fact)),
            caption=Label(en=" · ".join(map(en.text, caption)), zh=" · ".join(map(zh.text, caption))),
        )


def _write_facts(path: Path, facts: Iterable[Described]) -> dict[str, int]:
    places = {}
    with path.open("wb") as file:
        for fact in facts:
            places[fact.id] = file.tell()
            file.write(fact.model_dump_json().encode() + b"\n")
    return places
