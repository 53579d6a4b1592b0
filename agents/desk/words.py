"""The patterns and word lists of words.toml."""

import re
import tomllib
from functools import cache
from pathlib import Path
from typing import Any

from tools.reading.text import folded


def heard(text: str) -> str:
    return " ".join(folded(text).replace("’", "'").split())


@cache
def table(name: str) -> dict[str, Any]:
    found: dict[str, Any] = tomllib.loads(Path(__file__).with_name("words.toml").read_text(encoding="utf-8"))[name]
    return found


@cache
def patterns(name: str) -> dict[str, re.Pattern[str]]:
    """In ASCII mode, where a Latin word ends at a Chinese character."""
    return {key: re.compile(pattern, re.X | re.A) for key, pattern in table(name).items()}


def says(text: str, hint: str) -> bool:
    return bool(patterns("hints")[hint].search(text))


def first_of(name: str, text: str) -> tuple[str, re.Match[str]] | None:
    return next(((key, found) for key, pattern in patterns(name).items() if (found := pattern.search(text))), None)


def captured(found: re.Match[str]) -> str:
    return next(filter(None, found.groupdict().values()), "").strip()
