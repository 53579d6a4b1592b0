"""Gate 1: keywords, platforms, the pool of products, and how much to collect."""

from collections.abc import Iterator, Sequence
from typing import Annotated, Any

from django.utils.translation import gettext as _
from pydantic import Field, StringConstraints, field_validator

from agents.collection import AmazonKeywords, Reviews, SocialTerms
from agents.plan import Choices, Plan, make_plan
from insight.language import worded
from insight.studies.decided import choices_of
from insight.studies.gates.settlement import ChangeError, Line, Settlement, Typed, instead_of, require_known
from insight.studies.live import price_of
from insight.studies.sources import given_by
from insight.studies.steps import plan_of
from insight.workflow.models import Task
from tools.keywords.idioms import Platform
from tools.records import Product
from tools.report.citations import platform_name, shortened
from tools.report.sentences import Sentence, Series, say, series
from tools.sources.plans import PLANS

MOST_KEYWORDS, MOST_TERMS, MOST_ADDED = 200, 20, 100
Asin = Annotated[str, StringConstraints(pattern=r"^[A-Za-z0-9]{10}$", to_upper=True)]
Share = Annotated[float, Field(ge=0, le=1)]


class ProductFacts(Typed):
    title: str | None = Field(None, max_length=1000)
    brand: str | None = Field(None, max_length=200)
    price: float | None = Field(None, ge=0)
    sales: int | None = Field(None, ge=0, le=10**9)
    parent_id: str | None = Field(None, max_length=200)
    star_mix: tuple[Share, Share, Share, Share, Share] | None = None
    ours: bool = False

    @field_validator("star_mix")
    @classmethod
    def _whole(cls, shares: tuple[float, ...] | None) -> tuple[float, ...] | None:
        if shares and abs(sum(shares) - 1) > 0.001:
            raise ValueError("the five shares must add up to 1")
        return shares


class ScopeChanges(Typed):
    category: Line | None = None  # a narrower one, which starts the scope afresh
    keywords: list[Line] | None = Field(None, min_length=1, max_length=MOST_KEYWORDS)
    terms: dict[Platform, Annotated[list[Line], Field(max_length=MOST_TERMS)]] = {}
    left_out_platforms: list[Platform] | None = None
    left_out_countries: list[str | None] | None = None
    left_out_years: list[int | None] | None = None
    depth: str | None = None
    added_asins: list[Asin] | None = Field(None, max_length=MOST_ADDED)
    ticked: dict[str, bool] = {}  # these two by product id
    facts: dict[str, ProductFacts] = {}


def proposal(task: Task) -> dict[str, Any]:
    plan, found, choices = plan_of(task), task.artifact(AmazonKeywords), choices_of(task)
    pool = [each.model_dump(mode="json") | {"reason": worded(each.reason)} for each in plan.pool]
    return plan.model_dump(mode="json", include={"keywords", "left_out_countries", "left_out_years", "depth"}) | {
        "itk": found.itk,
        "narrower": found.narrower,
        "terms": terms_of(task),
        "left_out_platforms": choices.left_out_platforms,
        "added_asins": choices.added_asins,
        "countries": [{"country": row.country, "reviews": row.reviews} for row in found.countries],
        "years": [row.model_dump() for row in found.years],
        "pool": pool,
        "prices": {depth: price_of(task, plan.model_copy(update={"depth": depth})) for depth in PLANS},
    }


def missing_reviews(task: Task) -> dict[str, Any]:
    return {"asins": task.artifact(Reviews).short_asins}


def terms_of(task: Task) -> dict[Platform, list[str]]:
    """Also of the platforms that are left out."""
    return task.artifact(SocialTerms).terms | (choices_of(task).terms or {})


def settlement(task: Task, changes: ScopeChanges) -> Settlement:
    before, choices = plan_of(task), _chosen(task, changes)
    if changes.category:  # What was edited for the broad category goes, but for facts about products.
        stored = Choices(category=changes.category, facts=choices.facts).model_dump(mode="json", exclude_defaults=True)
        line = say("Changed the category from “{old}” to “{new}”.", old=task.title, new=changes.category)
        return Settlement(stored, [line], sends_back=_("Narrowed to “%(category)s”.") % {"category": changes.category})
    after = plan_with(task, changes)
    _check(task, changes, after)
    lines = [*_searching(before, after), *_filtering(before, after), *_pooling(before, after)]
    return Settlement(choices.model_dump(mode="json", exclude_defaults=True), lines)


def plan_with(task: Task, changes: ScopeChanges) -> Plan:
    found, social = task.artifact(AmazonKeywords), task.artifact(SocialTerms)
    return make_plan(found, social, task.input["depth"], _chosen(task, changes))


def _chosen(task: Task, changes: ScopeChanges) -> Choices:
    earlier = choices_of(task)
    facts = {key: earlier.facts.get(key, {}) | own.model_dump(exclude_unset=True) for key, own in changes.facts.items()}
    added = set(changes.added_asins or ()) - set(earlier.added_asins)
    merged = {
        "terms": (earlier.terms or {}) | changes.terms or None,
        "ticked": {key: on for key, on in (earlier.ticked | changes.ticked).items() if key not in added},
        "facts": earlier.facts | facts,
    }
    return Choices.model_validate(earlier.model_dump() | changes.model_dump(exclude_none=True) | merged)


def _check(task: Task, changes: ScopeChanges, plan: Plan) -> None:
    found = task.artifact(AmazonKeywords)
    shown = {entry.product.id for entry in (*plan.pool, *plan_of(task).pool)}
    require_known([*changes.ticked, *changes.facts], shown)
    require_known([*changes.terms, *(changes.left_out_platforms or ())], plan.terms)
    require_known(changes.left_out_countries or (), [row.country for row in found.countries])
    require_known(changes.left_out_years or (), [row.year for row in found.years])
    require_known([plan.depth], [*PLANS, "none"])
    if changes.added_asins and "reviews" not in given_by(task.input["services"]):
        raise ChangeError(_("This study has no live source of reviews, so it cannot add products. Add a file instead."))


def _searching(before: Plan, after: Plan) -> Iterator[Sentence]:
    if added := _beyond(after.keywords, before.keywords):
        yield say("Added the keywords {words}.", words=added)
    if removed := _beyond(before.keywords, after.keywords):
        yield say("Removed the keywords {words}.", words=removed)
    for platform, terms in ((name, own) for name, own in after.terms.items() if own != before.terms[name]):
        if terms:
            line = say("Searches {platform} for {words}.", platform=platform_name(platform), words=series(terms))
            yield instead_of(line, _beyond(before.terms[platform], ()) or say("none"))
        else:
            yield say("Left out {names}.", names=platform_name(platform))
    if after.depth != before.depth:
        yield instead_of(say("Set the collection to: {size}.", size=_size(after)), _size(before))


def _size(plan: Plan) -> Sentence:
    return Sentence(template=PLANS[plan.depth].name) if plan.depth in PLANS else say("none")


def _filtering(before: Plan, after: Plan) -> Iterator[Sentence]:
    was, now = ([*plan.left_out_countries, *plan.left_out_years] for plan in (before, after))
    if out := _beyond(now, was):
        yield say("Left out {names}.", names=out)
    if back := _beyond(was, now):
        yield say("Included {names}.", names=back)


def _pooling(before: Plan, after: Plan) -> Iterator[Sentence]:
    known = {entry.product.id: entry.product for entry in (*after.pool, *before.pool)}
    names = {key: shortened(product.title or key, 44) for key, product in known.items()}
    was, now = ([product.id for product in plan.products] for plan in (before, after))
    if out := [names[key] for key in was if key not in now]:
        yield say("Left out {names}.", names=series(out))
    if added := [names[key] for key in now if key not in was]:
        yield say("Included {names}.", names=series(added))
    for product in (each.product for each in after.pool if each.product != known[each.product.id]):
        yield say("Edited {name}: {changes}.", name=names[product.id], changes=_facts(known[product.id], product))


def _facts(before: Product, after: Product) -> Series:
    changed = [(name, old, new) for name, old in before if old != (new := getattr(after, name))]
    stated = [["–" if each is None else str(each) for each in change] for change in changed]
    return series([f"{name} {old} → {new}" for name, old, new in stated], "comma")


def _beyond(these: Sequence[object], those: Sequence[object]) -> Series | None:
    extra = [say("Not stated") if each is None else str(each) for each in these if each not in those]
    return series(extra) if extra else None
