"""The table that describes the products: parent, title, brand, price, sales, true star mix and "ours"."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

from tools.errors import InsightError
from tools.language import gettext_noop
from tools.reading.content import Column
from tools.reading.links import product_in
from tools.reading.names import Vocabulary, squashed
from tools.reading.rows import identifier
from tools.reading.tables import read_table
from tools.reading.text import clean_text
from tools.reading.values import parse_count, parse_flag, parse_price, parse_star_mix
from tools.reading.vocabulary import NAMES
from tools.records import Product

_NAMES = Vocabulary(
    {
        "id": (*NAMES["product_id"], "id", "url link producturl 链接 商品链接"),
        "parent_id": NAMES["parent_id"],
        "title": (NAMES["product_title"][0], NAMES["title"][0] + " name 名称", NAMES["product_title"][1]),
        "brand": ("brand brandname 品牌 ブランド marke marque marca", "manufacturer hersteller"),
        "price": (
            "price 价格 售价 単価 価格 preis prix precio prezzo",
            "currentprice saleprice priceusd unitprice 单价",
        ),
        "sales": (
            "monthlysales monthlyunits unitssold boughtinpastmonth 月销量 月销 月間販売数",
            "sales units asinsales estimatedsales 销量 販売数 verkaufe absatz ventes ventas",
        ),
        "star_mix": (
            "starmix stardistribution ratingdistribution ratingbreakdown starsbreakdown 星级分布 评分分布 星级占比",
        ),
        "image_url": ("imageurl image mainimage mainimageurl picture thumbnail 图片 主图 商品主图 图片链接 画像",),
        "ours": ("ours our own ourproduct ownproduct mine 我们的 我方 我方产品 自有 自家 本品 自社",),
    }
)
_PARSERS: dict[str, Callable[[str], object]] = {
    "id": lambda value: product_in(value) if value.startswith("http") else identifier(value),
    "parent_id": identifier,
    "title": clean_text,
    "brand": clean_text,
    "price": parse_price,
    "sales": parse_count,
    "star_mix": parse_star_mix,
    "image_url": lambda value: value if re.match(r"https?://\S+$", value) and value.isprintable() else "",
    "ours": parse_flag,
}
_STARS = ("1|one|一", "2|two|二", "3|three|三", "4|four|四", "5|five|五")


def read_products(path: Path | str, encoding: str | None = None) -> list[Product]:
    """A product is known by its id or, where reviews carry only a name, by its title."""
    name, table = Path(path).name, read_table(path, encoding)
    chosen = _chosen([Column(header, table.column(header)) for header in table.headers])
    if "id" not in chosen and "title" not in chosen:
        raise InsightError(
            gettext_noop("{name} has no column of product ids or titles. Add one called ASIN or product_id.").format(
                name=name
            )
        )
    values = {field: _parsed(name, field, column) for field, column in chosen.items()}
    products: dict[str, dict[str, Any]] = {}
    for number, cells in enumerate(zip(*values.values(), strict=True), start=1):
        row = {field: cell for field, cell in zip(values, cells, strict=True) if cell not in (None, "")}
        if not (key := row.get("id") or row.get("title")):
            raise InsightError(
                gettext_noop("Product {number} in {name} has no id or title. Fill it in, or delete the row.").format(
                    number=number, name=name
                )
            )
        known = products.setdefault(key, {"id": key})
        if clashes := [field for field in row if known.setdefault(field, row[field]) != row[field]]:
            raise InsightError(
                gettext_noop("{name} lists {key} twice, with a different {fact}. Keep one of the rows.").format(
                    name=name, key=key, fact=clashes[0]
                )
            )
    return [Product(**fields) for fields in products.values()]


def _chosen(columns: list[Column]) -> dict[str, Column]:
    claims = [
        (score, field, column)
        for column in columns
        for field, score in _NAMES.scores(column.header).items()
        if column.values
    ]
    chosen: dict[str, Column] = {}
    for _, field, column in sorted(claims, key=lambda claim: -claim[0]):
        if field not in chosen and column not in chosen.values():
            chosen[field] = column
    stars = [next((column for column in columns if _is_share_of(star, column.header)), None) for star in _STARS]
    if all(stars):
        rows = zip(*(column.cells for column in stars if column), strict=True)
        chosen["star_mix"] = Column("stars", ["; ".join(map(_share, row)) if any(row) else "" for row in rows])
    return chosen


def _is_share_of(star: str, header: str) -> bool:
    return bool(re.search(rf"(?:{star})(?:star|星)|(?:stars?|rating|星)(?:{star})(?!\d)", squashed(header)))


def _share(cell: str) -> str:
    return re.sub(r"^(0|\d+(?=,\d\d?$)),", r"\1.", cell) or "0"


def _parsed(name: str, field: str, column: Column) -> list[Any]:
    for value in column.values:
        if _PARSERS[field](value) is None:
            raise InsightError(
                f"In {name}, {value[:60]!r} under {column.header!r} cannot be read. Correct or clear it."
            )
    return column.parsed(_PARSERS[field])
