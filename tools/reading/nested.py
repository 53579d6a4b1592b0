"""JSON and JSON Lines: every object in a list, with its fields laid flat under dotted names."""

import json
import re
from collections.abc import Iterator
from typing import Any

from tools.language import gettext_noop
from tools.reading.grids import Table, table_from
from tools.reading.limits import MAX_DEPTH, TooDeepError, UnreadableError, check_shape
from tools.reading.names import name_scores
from tools.reading.nodes import Fields, Node, Place, table_of

_GAP = re.compile(r"[\s,]*")
_SPEECH = re.compile("transcript|subtitle|segments", re.I)


def read_nested(text: str) -> Table:
    items = _as_grid(_items(text))
    if items and all(isinstance(item, list) and all(map(_is_scalar, item)) for item in items):
        return table_from([[_scalar(value) for value in item] for item in items])
    nodes: list[Node] = []
    _collect(_by_rows(items), (), None, 1, nodes)
    if len(nodes) == 1 and _is_error(nodes[0].fields):
        raise UnreadableError(gettext_noop("it holds a service's error message, and no records. Export it again."))
    return table_of(nodes)


def _is_error(fields: Fields) -> bool:
    failed = fields.get("success") == "False" or fields.get("status", "").lower() in ("error", "fail", "failed")
    return failed or any(
        re.match(r"error\b", name) and value not in ("", "0", "False") for name, value in fields.items()
    )


def _items(text: str) -> list[Any]:
    """The members of a top-level list, or the values of JSON Lines, singly, so that too many are soon refused."""
    decoder = json.JSONDecoder(strict=False, parse_int=str, parse_float=str, parse_constant=lambda _: None)
    items: list[Any] = []
    place, in_list = 0, False
    try:
        while (gap := _GAP.match(text, place)) and (place := gap.end()) < len(text):
            if text[place] == ("]" if in_list else "["):
                place, in_list = place + 1, not in_list
            else:
                item, place = decoder.raw_decode(text, place)
                items.append(item)
                check_shape(len(items))
        if in_list:
            raise json.JSONDecodeError("the list is cut off", text, place)
    except RecursionError:
        raise TooDeepError from None
    except json.JSONDecodeError as fault:
        raise UnreadableError(
            gettext_noop("line {line} is not valid JSON ({why}). Export the file again.").format(
                line=fault.lineno, why=fault.msg
            )
        ) from None
    return items


def _as_grid(items: list[Any]) -> list[Any]:
    """Data frames and query tools also write {"columns": ["text", "rating"], "data": [[...], [...]]}."""
    match items:
        case [{"columns": [str(), *_] as names, "data": [list(), *_] as rows}]:
            return [names, *rows]
    return items


def _by_rows(items: list[Any]) -> list[Any]:
    """Data frames are often saved by column: {"text": {"0": ..., "1": ...}, "rating": {"0": ..., "1": ...}}."""
    if len(items) != 1 or not isinstance(items[0], dict):
        return items
    columns = {name: dict(enumerate(cells)) if isinstance(cells, list) else cells for name, cells in items[0].items()}
    if not all(
        isinstance(cells, dict) and all(str(key).isdigit() and _is_scalar(cell) for key, cell in cells.items())
        for cells in columns.values()
    ):
        return items
    keys = dict.fromkeys(key for cells in columns.values() for key in cells)
    check_shape(len(keys), len(columns))
    return [{name: cells.get(key) for name, cells in columns.items()} for key in keys]


def _collect(items: list[Any], place: Place, parent: Node | None, depth: int, nodes: list[Node]) -> None:
    if depth > MAX_DEPTH:
        raise TooDeepError
    check_shape(len(items))
    for item in items:
        if isinstance(item, list):
            _collect(item, place, parent, depth + 1, nodes)
        elif item is not None:
            node = Node(place, {}, parent)
            nodes.append(node)
            lists = list(_flatten(item if isinstance(item, dict) else {"text": item}, "", depth, node.fields))
            for name, members, level in lists:
                _collect(members, (*place, name), node, level, nodes)


def _flatten(item: dict[str, Any], prefix: str, depth: int, fields: Fields) -> Iterator[tuple[str, list[Any], int]]:
    """Fill `fields`, and yield the lists of objects."""
    if depth > MAX_DEPTH:
        raise TooDeepError
    if item and all(not _is_scalar(value) and re.search(r"\d", key) for key, value in item.items()):
        yield prefix, [_with_id(key, value) for key, value in item.items()], depth + 1
        return
    for key, value in item.items():
        name = prefix + key[:100]
        if isinstance(value, dict):
            yield from _flatten(value, f"{name}.", depth + 1, fields)
        elif not isinstance(value, list):
            fields[name] = _scalar(value)
        elif _is_speech(key, value):
            fields[prefix + "transcript"] = " ".join(line["text"] for line in value)
        elif not all(map(_is_scalar, value)) or (key.endswith("s") and "text" in name_scores(key)):
            yield name, value, depth + 1
        elif value:
            fields[name] = ", ".join(map(_scalar, value))


def _with_id(key: str, value: Any) -> dict[str, Any]:
    return {"id": key, **value} if isinstance(value, dict) else {"id": key, "items": value}


def _is_speech(key: str, lines: list[Any]) -> bool:
    """A transcript comes as timed lines, which make one text."""
    timed = (isinstance(line, dict) and isinstance(line.get("text"), str) for line in lines)
    return bool(lines and _SPEECH.search(key)) and all(timed)


def _is_scalar(value: Any) -> bool:
    return not isinstance(value, dict | list)


def _scalar(value: Any) -> str:
    return "" if value is None else str(value)
