"""Amazon's reviews, through the Axesso actor on Apify: one run for each product."""

import math
import time
from collections.abc import Callable
from functools import partial
from typing import Any
from urllib.parse import quote

from tools.errors import TransientError
from tools.marketplaces import Marketplace
from tools.reading import parse_country, parse_rating
from tools.records import Product, Record
from tools.sources.connection import Charge, Connection
from tools.sources.errors import SourceError
from tools.sources.interfaces import ProductReviews
from tools.sources.replies import at, author_at, count_at, date_at, number_at, prose_at, text_at
from tools.sources.service import Provider, Service

APIFY = Provider("Apify", "APIFY_TOKEN", header="Authorization", scheme="Bearer ", per_second=20)
APIFY_URL = "https://api.apify.com/v2"
ACTOR = "actors/axesso_data~amazon-reviews-scraper"
USD_PER_ROW = 0.0009
STARS = ("one", "two", "three", "four", "five")
REVIEWS_PER_PAGE = 10
MOST_PAGES = 10  # of one filter: Amazon shows no more
POLL_SECONDS = 20
MOST_POLLS = 60
ROWS_PER_READ = 250
MOST_READS = 4
FINAL = ("SUCCEEDED", "FAILED", "TIMED-OUT", "ABORTED")


class ApifyReviews:
    name = "Amazon (Apify)"

    def __init__(self, token: str, connection: Connection, salt: str, base_url: str = APIFY_URL) -> None:
        self._service = Service(APIFY, token, base_url, connection)
        self._connection, self._salt = connection, salt

    def reviews(
        self, asin: str, marketplace: Marketplace, wanted: int, heartbeat: Callable[[], None]
    ) -> ProductReviews:
        jobs, store = _jobs(asin, marketplace, wanted), self._connection.store
        request_hash, started = self._service.request_hash(ACTOR, jobs), time.monotonic()
        stored = store.get(request_hash) or self._start(request_hash, jobs)
        if "reading" not in stored:
            run = self._finished(stored["run"], heartbeat)
            rows = self._rows(text_at(run, "defaultDatasetId") or "")
            stored = stored | {
                "status": run["status"],
                "reading": self._read(asin, marketplace, rows).model_dump(mode="json"),
            }
            store.put(request_hash, stored)
            usd = max(number_at(run, "usageTotalUsd") or 0, len(rows) * USD_PER_ROW)
            self._connection.on_charge(Charge(APIFY.name, ACTOR, usd, time.monotonic() - started))
        found = ProductReviews.model_validate(stored["reading"])
        if not found.reviews and stored["status"] != "SUCCEEDED":
            raise SourceError(f"The Apify run {stored['run']} ended as {stored['status']}. Its log is in the console.")
        return found

    def check(self) -> str:
        """One free call. It returns what to tell the user, or raises."""
        if not at(self._service.get("users/me"), "data"):
            raise SourceError("Apify's reply holds no account. Check the service's address.")
        return "The token works. The reviews actor may still need a one-time approval in Apify's console."

    def _start(self, request_hash: str, jobs: list[dict[str, Any]]) -> dict[str, Any]:
        most_rows = sum(job["maxPages"] for job in jobs) * REVIEWS_PER_PAGE
        cap = {"maxTotalChargeUsd": round(1.5 * most_rows * USD_PER_ROW + 0.05, 2)}
        return self._service.post(f"{ACTOR}/runs", cap, {"input": jobs}, partial(self._keep_run, request_hash))

    def _keep_run(self, request_hash: str, reply: Any) -> dict[str, Any]:
        if not (run_id := text_at(reply, "data.id")):
            raise SourceError("Apify's reply names no run. See its console.")
        self._connection.store.put(request_hash, {"run": run_id})
        return {"run": run_id}

    def _finished(self, run_id: str, heartbeat: Callable[[], None]) -> Any:
        for _ in range(MOST_POLLS):
            run = at(self._service.get(f"actor-runs/{quote(run_id, safe='')}", {"waitForFinish": POLL_SECONDS}), "data")
            if at(run, "status") in FINAL:
                return run
            heartbeat()
            self._connection.sleep(1)
        raise TransientError(f"The Apify run {run_id} has not finished. Trying again waits for the same run.")

    def _rows(self, dataset: str) -> list[Any]:
        rows: list[Any] = []
        for _ in range(MOST_READS):
            query = {"offset": len(rows), "limit": ROWS_PER_READ}
            page = self._service.get(f"datasets/{quote(dataset, safe='')}/items", query)
            if not isinstance(page, list):
                raise SourceError("Apify's reply holds no list of reviews.")
            if page == rows[-ROWS_PER_READ:]:
                break
            rows += page
            if len(page) < ROWS_PER_READ:
                break
        return rows

    def _read(self, asin: str, marketplace: Marketplace, rows: list[Any]) -> ProductReviews:
        real = {
            text_at(row, "reviewId"): row
            for row in rows
            if at(row, "statusMessage") == "FOUND" and text_at(row, "reviewId")
        }
        reviews = [review for row in real.values() if (review := self._review(asin, marketplace, row))]
        title = next(filter(None, (prose_at(row, "productTitle") for row in rows)), None)
        product = Product(id=asin, title=title, star_mix=next(filter(None, map(_star_mix, rows)), None))
        # Amazon's count of reviews follows the filter, and can be withheld with them. About one rating in ten has text.
        counts = [max(count_at(row, "countReviews") or 0, (count_at(row, "countRatings") or 0) // 10) for row in rows]
        available = max(counts, default=0) or None
        return ProductReviews(product=product, reviews=reviews, blank=len(real) - len(reviews), available=available)

    def _review(self, asin: str, marketplace: Marketplace, row: Any) -> Record | None:
        text, title, review_id = prose_at(row, "text"), prose_at(row, "title"), text_at(row, "reviewId")
        if not text or not review_id:
            return None
        variations = at(row, "variationList")
        return Record(
            id=review_id,
            kind="review",
            platform="amazon",
            text=text,
            title=title,
            rating=parse_rating(text_at(row, "rating") or ""),
            date=date_at(row, "date"),
            country=parse_country(text_at(row, "date") or "") or marketplace.country,
            product_id=asin,
            product_title=prose_at(row, "productTitle"),
            variant=", ".join(map(str, variations)) or None if isinstance(variations, list) else None,
            verified=at(row, "verified") is True,
            vine=at(row, "vine") is True,
            likes=count_at(row, "numberOfHelpful"),
            url=f"https://www.amazon.{marketplace.domain}/gp/customer-reviews/{quote(review_id, safe='')}",
            author=author_at(row, self._salt, "userName"),
        )


def _jobs(asin: str, marketplace: Marketplace, wanted: int) -> list[dict[str, Any]]:
    """Past a hundred reviews, Amazon gives more only star by star."""
    if marketplace.code in ("CN", "SG"):
        raise SourceError(f"The reviews actor does not cover the {marketplace.code} marketplace. Upload its reviews.")
    job, pages = (
        {"asin": asin, "domainCode": marketplace.domain, "sortBy": "recent"},
        math.ceil(wanted / REVIEWS_PER_PAGE),
    )
    if pages <= MOST_PAGES:
        return [job | {"maxPages": max(1, pages)}]
    each = min(MOST_PAGES, math.ceil(pages / len(STARS)))
    return [job | {"maxPages": each, "filterByStar": f"{star}_star"} for star in STARS]


def _star_mix(row: Any) -> tuple[float, float, float, float, float] | None:
    shares = [number_at(row, f"reviewSummary.{star}Star.percentage") or 0 for star in STARS]
    if not (total := sum(shares)):
        return None
    one, two, three, four, five = (share / total for share in shares)
    return one, two, three, four, five
