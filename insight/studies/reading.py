"""Reading a file as this installation does: with its salt, and the corrections that the same user made before.

Corrections are files under the home, so that `preview` and `analyze` need no database.
"""

import hashlib
import json
from pathlib import Path
from tempfile import NamedTemporaryFile

from insight.environment import environment
from tools.reading import Reading, ReadOptions, read_file


def read(path: Path, options: ReadOptions) -> Reading:
    known = corrections(options.user)
    reading = read_file(path, options.model_copy(update={"remembered": known, "salt": salt()}))
    if options.columns:
        _remember(options.user, reading.signature, corrected(known.get(reading.signature, {}), options.columns))
    return reading


def salt() -> str:
    return hashlib.sha256(f"authors {environment().secret()}".encode()).hexdigest()


def corrections(user: str = ReadOptions().user) -> dict[str, dict[str, str]]:
    """By the signature of a header."""
    return {path.stem: json.loads(path.read_text()) for path in sorted(_folder(user).glob("*.json"))}


def corrected(earlier: dict[str, str], later: dict[str, str]) -> dict[str, str]:
    """A column has one meaning, so a later one replaces an earlier."""
    taken = set(later.values()) - {""}
    return {meaning: header for meaning, header in earlier.items() if header not in taken} | later


def _remember(user: str, signature: str, columns: dict[str, str]) -> None:
    _folder(user).mkdir(parents=True, exist_ok=True)
    with NamedTemporaryFile("w", dir=_folder(user), delete=False) as draft:
        json.dump(columns, draft)
    Path(draft.name).replace(_folder(user) / f"{signature}.json")


def _folder(user: str) -> Path:
    return environment().folder() / "columns" / hashlib.sha256(user.encode()).hexdigest()[:16]
