"""Any value as indented text of a bounded size. Only what is shown is visited, so a large value costs no more."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import fields, is_dataclass
from itertools import islice
from typing import Any

from pydantic import BaseModel

from insight.logs import without_secrets

LONGEST, LONGEST_TEXT, MOST_ITEMS = 16_000, 6_000, 12


def excerpt(value: object) -> str:
    text = ""
    for line in _lines("", value, ""):
        text += line + "\n"
        if len(text) > LONGEST:
            break
    return storable(text.rstrip(), LONGEST)


def storable(text: str, longest: int) -> str:
    """With no secret, and no character that a database refuses. A cut is marked."""
    text = legible(without_secrets(text))
    return text if len(text) <= longest else text[: longest - 1] + "…"


def legible(text: str) -> str:
    """No database takes a null or half a surrogate pair."""
    return text.replace("\0", "").replace("\r\n", "\n").encode(errors="replace").decode()


def _lines(label: str, value: object, indent: str) -> Iterator[str]:
    if (parts := _parts(value)) is not None:
        if label:
            yield indent + label
        for name, part in parts:
            if not (part is None or (isinstance(part, str | list | tuple | dict) and not part)):
                yield from _lines(name, part, indent + "  " if label else indent)
    elif value is not None:
        text = str(value)
        text = storable(text, LONGEST_TEXT) if len(text) > LONGEST_TEXT else text
        yield f"{indent}{label} {text}" if label else text


def _parts(value: Any) -> Iterable[tuple[str, object]] | None:
    if isinstance(value, BaseModel):
        return ((f"{name}:", part) for name, part in value)
    if is_dataclass(value):
        return ((f"{field.name}:", getattr(value, field.name)) for field in fields(value) if field.repr)
    if isinstance(value, Mapping):
        return ((f"{name}:", part) for name, part in value.items())
    if isinstance(value, list | tuple | set | frozenset):
        rest = [("…", f"+{len(value) - MOST_ITEMS}")] if len(value) > MOST_ITEMS else []
        return [*(("-", part) for part in islice(value, MOST_ITEMS)), *rest]
    return None
