"""Gate 1: keywords, the evidence by product, country and year, and how much to collect."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Any, cast

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from pydantic import ValidationError

from agents.collection import AmazonKeywords, Intake
from agents.plan import Plan
from insight.language import worded
from insight.studies.decided import choices_of
from insight.studies.forms.fields import ListField
from insight.studies.forms.gates import GateForm
from insight.studies.forms.typed import Remembering, Shown
from insight.studies.gates.scope import MOST_ADDED, MOST_KEYWORDS, MOST_TERMS, ScopeChanges, plan_with, terms_of
from insight.studies.live import price_of
from insight.studies.sources import given_by
from insight.studies.steps import plan_of
from tools.keywords.pool import PoolProduct, is_asin
from tools.reading import parse_star_mix
from tools.report.citations import platform_name, shortened
from tools.sources.plans import PLANS

PRODUCTS_SHOWN, KEYWORDS_SHOWN = 150, 15
FACTS = ("title", "brand", "price", "sales", "parent_id", "star_mix", "ours")


class ProductForm(Remembering):
    ticked = forms.BooleanField(label=_("Include"), required=False)
    title = forms.CharField(label=_("Title"), required=False, empty_value=None)
    brand = forms.CharField(label=_("Brand"), required=False, empty_value=None)
    price = forms.FloatField(label=_("Price"), required=False, min_value=0)
    sales = forms.IntegerField(label=_("Units a month"), required=False, min_value=0, max_value=10**9)
    parent_id = forms.CharField(label=_("Parent product"), required=False, empty_value=None)
    star_mix = forms.CharField(label=_("True shares of 1 to 5 stars"), required=False)
    ours = forms.BooleanField(label=_("This is our product"), required=False)

    def __init__(self, entry: PoolProduct, number: int, data: Mapping[str, Any] | None = None) -> None:
        shares = "; ".join(f"{share:.1%}" for share in entry.product.star_mix or ())
        initial = entry.product.model_dump() | {"ticked": entry.ticked, "star_mix": shares}
        super().__init__(data, prefix=f"product{number}", initial=initial)
        self.entry, self.number, self.doubt = entry, number, worded(entry.reason)
        self.subjects = dict.fromkeys(self.fields, shortened(entry.product.title or entry.product.id, 60))

    def shown(self, fields: Iterable[forms.BoundField] | None = None) -> list[Shown]:
        return super().shown([self["ticked"]] if fields is None and not self.opened else fields)

    def full_record(self) -> str:
        return self.record(list(self))

    def facts(self) -> list[forms.BoundField]:
        return [self[name] for name in FACTS]

    def edits(self) -> dict[str, Any]:
        return {name: self.cleaned_data[name] for name in FACTS if name in self.changed_data} if self.opened else {}

    def clean_star_mix(self) -> Any:
        text = self.cleaned_data["star_mix"]
        if text and not parse_star_mix(text):
            raise forms.ValidationError(_("Give five shares, from one star to five, such as 8%; 4%; 8%; 20%; 60%."))
        return parse_star_mix(text) if text else None

    @property
    def opened(self) -> bool:
        """A product's facts are fetched only when someone opens them, which keeps a long pool quick."""
        return self.add_prefix("title") in self.data


class ScopeForm(GateForm):
    template = "studies/gates/scope.html"
    keywords = ListField(
        label=_("Keywords, one a line"),
        most=MOST_KEYWORDS,
        help_text=_("A post counts if it, or its thread, has one of these."),
    )

    def build(self) -> None:
        self.plan, self.found = plan_of(self.task), self.task.artifact(AmazonKeywords)
        self.sources, self.given = self.task.artifact(Intake).sources, given_by(self.task.input["services"])
        self.terms = terms_of(self.task)
        self.notes = [worded(gap) for gap in self.found.gaps]
        if self.found.narrower:
            self._add_narrower()
        self.left_out = [(worded(each.reason), each.titles) for each in self.found.left_out]
        self.fields["keywords"].initial = self.plan.keywords
        self.fields["keywords"].widget.attrs["rows"] = min(len(self.plan.keywords) + 1, KEYWORDS_SHOWN)
        pool = shown_first(self.plan.pool)
        self.products = [
            ProductForm(e, at, self.data if self.is_bound else None) for at, e in enumerate(pool[:PRODUCTS_SHOWN])
        ]
        self.has_prices = any(form.entry.product.price for form in self.products)
        self.unshown = len(pool) - len(self.products)
        self._add_counts("countries", _("Countries"), self._countries(), self.plan.left_out_countries)
        self._add_counts("years", _("Years"), self._years(), self.plan.left_out_years)
        self.doubts = list(dict.fromkeys(worded(row.reason) for row in self.found.countries if row.reason))
        if {"reviews", "social"} & self.given:
            self._add_collection()

    def term_fields(self) -> list[forms.BoundField]:
        return [self[platform] for platform in self.terms if platform in self.fields]

    def parts(self) -> Sequence[Remembering]:
        return [self, *self.products]

    def clean_added(self) -> list[str]:
        asins: list[str] = [asin.upper() for asin in self.cleaned_data["added"]]
        for text in (asin for asin in asins if not is_asin(asin)):
            message = gettext("“%(text)s” is not an ASIN, which has ten letters and digits.")
            raise forms.ValidationError(message % {"text": text[:40]})
        return list(dict.fromkeys(asins))

    def clean(self) -> None:
        if any(product.errors for product in self.products):
            raise forms.ValidationError(_("A product's facts need correcting."))

    def changes(self) -> dict[str, Any]:
        given, countries, years = self.cleaned_data, self._countries(), self._years()
        return self._collecting() | {
            "category": given.get("narrower") or None,
            "keywords": self.edited("keywords"),
            "left_out_countries": [country for country in countries if str(country) not in given["countries"]],
            "left_out_years": [year for year in years if str(year) not in given["years"]],
            "depth": self.edited("depth"),
            "facts": {form.entry.product.id: form.edits() for form in self.products if form.edits()},
        }

    def price(self) -> None:
        """For the products and platforms that are ticked in the form, as far as it is valid."""
        plan = self.plan
        if self.is_bound:
            self.full_clean()
            with suppress(ValidationError):
                plan = plan_with(self.task, ScopeChanges.model_validate(self._collecting()))
        offers = [(depth, self._offer(plan.model_copy(update={"depth": depth}))) for depth in PLANS]
        nothing = [("none", gettext("Nothing: use only the uploaded files"))] if self.sources else []
        cast(forms.ChoiceField, self.fields["depth"]).choices = offers + nothing

    def _collecting(self) -> dict[str, Any]:
        ticked = self.edited("platforms")
        return {
            "ticked": {f.entry.product.id: not f.entry.ticked for f in self.products if "ticked" in f.changed_data},
            "added_asins": self.edited("added"),
            "terms": {name: terms for name in self.terms if (terms := self.edited(name)) is not None},
            "left_out_platforms": None if ticked is None else [name for name in self.terms if name not in ticked],
        }

    def _offer(self, plan: Plan) -> str:
        size, parts = PLANS[plan.depth], []
        if "reviews" in self.given:
            counts = {"products": len(plan.to_collect()), "reviews": size.reviews_each}
            parts.append(gettext("%(products)d products, up to %(reviews)d reviews each") % counts)
        if "social" in self.given and any(plan.terms.values()):
            parts.append(gettext("%(posts)s posts") % {"posts": f"{size.posts:,}"})
        price = gettext("about ¥%(yuan)d") % {"yuan": price_of(self.task, plan)}
        return " · ".join([gettext(size.name), price, *parts])

    def _add_narrower(self) -> None:
        self.fields["narrower"] = forms.ChoiceField(
            label=_("This category is broad. Study a narrower one?"),
            choices=[("", _("Keep it as it is")), *((name, name) for name in self.found.narrower)],
            initial="",
            required=False,
            widget=forms.RadioSelect,
            help_text=_("If you choose one, its keywords and products are proposed for you to confirm."),
        )

    def _add_collection(self) -> None:
        depths = [(depth, depth) for depth in (*PLANS, "none")]
        self.fields["depth"] = forms.ChoiceField(
            label=_("How much to collect"), choices=depths, initial=self.plan.depth, widget=forms.RadioSelect
        )
        choices = choices_of(self.task)
        if "reviews" in self.given:
            self.fields["added"] = ListField(
                label=_("Add products by ASIN"),
                initial=choices.added_asins,
                required=False,
                most=MOST_ADDED,
                separators=r"[\s,;，]",
                rows=2,
                help_text=_("Their reviews are bought before those of the products that the search found."),
            )
        if "social" in self.given:
            names = [(name, platform_name(name)) for name in self.terms]
            self.add_ticks(
                "platforms", _("Platforms"), names, [n for n in self.terms if n not in choices.left_out_platforms]
            )
            for name, terms in self.terms.items():
                self.fields[name] = ListField(
                    label=platform_name(name),
                    initial=terms,
                    required=False,
                    most=MOST_TERMS,
                    rows=max(3, len(terms) + 1),
                )
        self.price()

    def _add_counts(self, name: str, label: Any, counts: dict[Any, int], left_out: Sequence[Any]) -> None:
        choices = [(str(key), f"{key or gettext('Not stated')} ({count:,})") for key, count in counts.items()]
        self.add_ticks(name, label, choices, [str(key) for key in counts if key not in left_out])

    def _countries(self) -> dict[str | None, int]:
        return {row.country: row.reviews for row in self.found.countries}

    def _years(self) -> dict[int | None, int]:
        return {row.year: row.reviews for row in self.found.years}


def shown_first(pool: Sequence[PoolProduct]) -> list[PoolProduct]:
    """What is in doubt comes first. What a search found keeps its place in a pool that is too long to show."""
    urgent = sorted(range(len(pool)), key=lambda at: not (pool[at].reason or pool[at].found))
    shown = sorted(urgent[:PRODUCTS_SHOWN], key=lambda at: (not pool[at].reason, at))
    return [pool[at] for at in [*shown, *urgent[PRODUCTS_SHOWN:]]]
