"""The eval set as shipped: small made-up studies of garden hoses, whose right answers are known by construction."""

import datetime
import random
import tomllib
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict

from agents.artifacts import Artifact, Scope
from agents.brief import Brief, Thresholds
from agents.collection import Intake, Reviews
from agents.context import A, Context, ContextPack
from agents.levers import Levers
from agents.llm import Gateway
from agents.plan import Plan
from agents.runner import run_agent
from agents.study import SharedEvidence
from evaluation.regression.cases import Expected, judge
from evaluation.regression.comparison import Result
from evaluation.regression.steps import Scratch, lines_of
from evaluation.steps import STEPS
from tools.facets import find_facets
from tools.language import Label, Language
from tools.records import Aspect, Evidence, Kind, Mention, Polarity
from tools.tallies import Source

TODAY = datetime.date(2027, 1, 1)
ROUTES = [
    ["amazon_keywords", "social_keywords"],
    ["review_coding"],
    [*(name for name in STEPS if name.startswith("workers")), "cross_analysis", "writing", "evaluation"],
]


class Remark(BaseModel):
    text: str  # {n} makes each text its own
    aspect: str | None = None
    polarity: Polarity = "negative"
    stars: int = 0  # that it costs


class Case(BaseModel):
    model_config = ConfigDict(extra="forbid")

    name: Label
    step: str  # the last that runs
    category: str = "garden hose"
    language: Language = "en"
    reviews: int = 120
    posts: int = 0
    years_old: int = 0
    in_reviews: dict[str, float] = {}  # the share that make each remark, where it is not the usual one
    in_posts: dict[str, float] = {}
    expected: Expected


class StartingSet(BaseModel):
    aspects: list[Aspect]
    remarks: dict[str, Remark]
    usual: dict[str, float]
    cases: dict[str, Case]


@cache
def starting_set() -> StartingSet:
    return StartingSet.model_validate(tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8")))


def run_case(case: Case, thresholds: Thresholds, levers: Levers, gateway: Gateway | None) -> Result:
    bench, route = _Bench(case), next(route for route in ROUTES if case.step in route)
    brief = Brief(category=case.category, marketplace="US", date=TODAY, language=case.language)
    brief.thresholds, outcomes = levers.over(thresholds), []
    for agent, check, _gate in (STEPS[name] for name in route[: route.index(case.step) + 1]):
        needed = {kind.__name__: kind.__name__ for kind in agent.needs}
        pack = ContextPack(agent=agent.name, brief=brief, artifacts=needed, output_schema="", levers=levers)
        outcomes.append(run_agent(agent, context := Context(pack, bench, gateway), check))
        bench.keep(outcomes[-1].artifact)
    return judge(case.expected, outcomes, lines_of(outcomes[-1].artifact, context, case.expected.block))


class _Bench(Scratch):
    def __init__(self, case: Case) -> None:
        super().__init__()
        self._artifacts: dict[str, Any] = {}
        reviews, posts = (
            _texts(case, "review", case.reviews, case.in_reviews),
            _texts(case, "post", case.posts, case.in_posts),
        )
        self._evidence = SharedEvidence(sorted([*reviews, *posts], key=lambda record: record.id))
        sources = [
            Source(name=f"{each[0].kind}s.csv", kind=each[0].kind, rows=len(each)) for each in (reviews, posts) if each
        ]
        stored, keywords = self.store(self._evidence), [case.category]
        self.keep(Intake(records=stored, sources=sources, products=[], cleaning=[]))
        self.keep(Reviews(records=stored, wanted=True, products=[]))
        self.keep(Plan(keywords=keywords, terms={}, left_out_countries=[], pool=[], depth="none"))
        wanted: dict[str, Any] = {"reviews_wanted": bool(reviews), "posts_wanted": bool(posts)}
        aspects = starting_set().aspects
        self.keep(Scope(sources=sources, removals=[], products=[], aspects=aspects, keywords=keywords, **wanted))

    def keep(self, artifact: Artifact) -> None:
        self._artifacts[type(artifact).__name__] = artifact

    def artifact(self, kind: type[A], reference: str) -> A:
        """A copy, as from a checkpoint."""
        return kind.model_validate_json(self._artifacts[reference].model_dump_json())

    def evidence(self) -> Sequence[Evidence]:
        return self._evidence


def _texts(case: Case, kind: Kind, count: int, unusual: dict[str, float]) -> list[Evidence]:
    draw, known = random.Random(kind), starting_set()
    makers = {
        key: set(draw.sample(range(count), round(share * count))) for key, share in (known.usual | unusual).items()
    }
    texts = []
    for number in range(count):
        remarks = [known.remarks[key] for key, numbers in makers.items() if number in numbers]
        record = _text(kind, number, remarks)
        record.date = TODAY - datetime.timedelta(days=365 * case.years_old + draw.randrange(300))
        if kind == "review":
            record.rating = max(1, 5 - sum(remark.stars for remark in remarks) - draw.choice([0, 0, 0, 1, 1, 2]))
            record.platform, record.product_id, record.country = "amazon", f"HOSE{number % 5}", "US"
        else:
            record.platform, record.thread_id = ("reddit", "youtube", "tiktok")[number % 3], f"thread{number % 24}"
        texts.append(record)
    return texts


def _text(kind: Kind, number: int, remarks: Sequence[Remark]) -> Evidence:
    text, mentions = "", []
    for remark in remarks:
        start, text = len(text), text + remark.text.format(n=2 + number) + " "
        if remark.aspect:
            end = len(text) - 1
            mentions.append(Mention(field="text", start=start, end=end, aspect=remark.aspect, polarity=remark.polarity))
    record = Evidence(id=f"{kind}{number:03}", kind=kind, text=text.strip() or "It is a hose.", mentions=mentions)
    record.facets = find_facets(record)
    return record
