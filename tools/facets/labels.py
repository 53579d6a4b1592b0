"""The names of facet values in both languages, and the narratives behind motives and themes."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict

from tools.language import Label

DATA = Path(__file__).with_name("data")
BREAKDOWNS = frozenset(
    {"stops_working", "dead_on_arrival", "breaks", "falls_apart", "burns_out", "no_power", "no_charge", "one_side_dead"}
)


class Narrative(BaseModel):
    """A story that buyers tell about their purchase, and the value that it appeals to."""

    model_config = ConfigDict(frozen=True)

    id: str
    story: Label
    value: Label


class Theme(Narrative):
    """A standing debate of consumer culture, with what a seller can do about it."""

    advice: Label


@cache
def read_data(name: str) -> dict[str, Any]:
    return tomllib.loads((DATA / f"{name}.toml").read_text(encoding="utf-8"))


def label(kind: str, value: str) -> Label:
    names = read_data("labels")
    if kind in ("wish", "workaround") and value:
        kind = "part"
    english, chinese = names["failure" if kind == "hint" else kind][value]
    return Label(en=english, zh=chinese)


def values(kind: str) -> list[str]:
    return list(read_data("labels")[kind])


def narrative(motive: str) -> Narrative | None:
    for name, entry in read_data("narratives").items():
        if motive in entry["motives"]:
            return Narrative(id=name, story=entry["story"], value=entry["value"])
    return None


def theme(name: str) -> Theme:
    return Theme(id=name, **read_data("themes")[name])


def is_breakdown(value: str) -> bool:
    """Whether a failure ends the product's life."""
    return value in BREAKDOWNS
