"""Any supported file as a table of strings. The format is told from the content, since names often mislead."""

import codecs
import gzip
import io
import re
import zlib
from contextlib import suppress
from pathlib import Path
from typing import IO, Any

from tools.errors import InsightError
from tools.language import gettext_noop
from tools.reading.delimited import read_delimited
from tools.reading.grids import Table
from tools.reading.limits import SMALL_BYTES, UnreadableError, check_bytes, check_packing
from tools.reading.nested import read_nested
from tools.reading.workbooks import read_workbook

SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".json", ".jsonl", ".ndjson", ".gz")

_ENCODINGS = ["utf_8", "utf_16", "gb18030", "cp932", "cp1252"]
_GARBLED = re.compile("¡[¯°®ª\xad£¢]|¨C|[¤¥§¨][¡-þ]|£[¬¡¿]|â€|Ã[©¼¤¶]")  # GBK or UTF-8 taken for Windows-1252
_NOT_DATA = (".", "~$", "__macosx", "readme", "license")
_JSON = re.compile(r'\s*(?:\{\s*["}]|\[\s*[\[{"\]])')
_MARKUP = re.compile(r"\s*<(?:!doctype|html|head|meta|table|\?xml)\b", re.I)
_HEAD_BYTES = 100_000
_ZIP = b"PK\x03\x04"
_OTHER_FORMATS = (b"\xd0\xcf\x11\xe0", b"%PDF", b"\x89PNG", b"\xff\xd8\xff", b"PAR1", b"Rar!", b"7z\xbc", b"\x1f\x8b")


def files_under(path: Path | str) -> list[Path]:
    """The file itself, or the tables in a folder and its subfolders, without hidden, lock and read-me files."""
    root = Path(path)
    if not root.exists():
        raise InsightError(f"There is no file or folder at {root}. Check the path.")
    if not root.is_dir():
        return [root]
    files = [
        file
        for file in sorted(root.rglob("*"))
        if file.suffix.lower() in (*SUFFIXES, ".xls", ".ods", ".zip")  # to be refused by name, not passed over
        and file.is_file()
        and not any(part.lower().startswith(_NOT_DATA) for part in file.relative_to(root).parts)
    ]
    if not files:
        raise InsightError(f"The folder {root} holds no CSV, TSV, XLSX or JSON file. Check the path.")
    return files


def read_table(path: Path | str, encoding: str | None = None) -> Table:
    try:
        data = _unpacked(Path(path), encoding)
        if data.startswith(_ZIP):
            return read_workbook(data)
        if data.startswith(_OTHER_FORMATS):
            raise UnreadableError(
                gettext_noop("it is not CSV, TSV, XLSX or JSON. Save it as one of those, without a password.")
            )
        text = _decoded(data, encoding).removeprefix("\ufeff")
        if _MARKUP.match(text):
            raise UnreadableError(
                gettext_noop("it is a web page or XML. Open it and save its table as XLSX, or download it again.")
            )
        return read_nested(text) if _JSON.match(text) else read_delimited(text)
    except UnreadableError as fault:
        raise InsightError(f"Cannot read {Path(path).name}: {fault}") from fault


def _unpacked(path: Path, encoding: str | None) -> bytes:
    try:
        check_bytes(packed := path.stat().st_size)
        with path.open("rb") as raw:
            file: Any = gzip.GzipFile(fileobj=raw) if raw.peek(2).startswith(b"\x1f\x8b") else raw
            size = 0
            while chunk := file.read(SMALL_BYTES):
                check_packing(size := size + len(chunk), packed)
                if size == len(chunk) < SMALL_BYTES:
                    return bytes(chunk)
            _screen(file, encoding)
            file.seek(0)
            return bytes(file.read())
    except (gzip.BadGzipFile, EOFError, zlib.error) as fault:
        raise UnreadableError(gettext_noop("its gzip packing is damaged or cut off. Download it again.")) from fault
    except IsADirectoryError as fault:
        raise UnreadableError("it is a folder. Name one of its files.") from fault
    except OSError as fault:
        raise UnreadableError(f"{fault.strerror}. Check the path.") from fault


def _screen(file: IO[bytes], encoding: str | None) -> None:
    from tools.reading.screening import screen_delimited, screen_nested  # NumPy is slow to import

    file.seek(0)
    head = file.read(_HEAD_BYTES)
    if not head or head.startswith((_ZIP, *_OTHER_FORMATS)):
        return
    file.seek(0)
    with suppress(LookupError, UnicodeError):  # `_decoded` explains these
        text = io.TextIOWrapper(file, encoding or _encoding_of_head(head), errors="replace", newline="")
        try:
            start = text.read(_HEAD_BYTES).removeprefix("\ufeff")
            text.seek(0)
            if not _MARKUP.match(start):
                (screen_nested if _JSON.match(start) else screen_delimited)(text)
        finally:
            text.detach()


def _encoding_of_head(head: bytes) -> str:
    """It is cut where no character is split."""
    if head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    return _likeliest_encoding(head[: max(head.rfind(b"\n"), head.rfind(b",")) + 1] or head)


def _decoded(data: bytes, encoding: str | None) -> str:
    remedy = "Name it with --encoding, such as gbk, shift_jis, cp1252 or utf-16-le, or save the file as XLSX."
    try:
        text = data.decode(likely := encoding or _likeliest_encoding(data))
    except UnicodeDecodeError as fault:
        line = data.count(b"\n", 0, fault.start) + 1
        raise UnreadableError(f"line {line} is not in the encoding {encoding or 'utf-8'}. {remedy}") from fault
    except (LookupError, ValueError) as fault:
        raise UnreadableError(f"there is no encoding called {encoding!r}. {remedy}") from fault
    if not encoding and (text.count("\x00", 0, 100) > 3 or (likely == "cp1252" and _GARBLED.search(text))):
        raise UnreadableError(f"its encoding cannot be told. {remedy}")
    return text


def _likeliest_encoding(data: bytes) -> str:
    """The library takes a row of emoji for noise, so it is told to reject nothing, and Unicode heads its list."""
    from charset_normalizer import from_bytes

    matches = from_bytes(data, steps=1, chunk_size=50_000, threshold=100, cp_isolation=_ENCODINGS)
    return min((match.encoding for match in matches), key=lambda name: not name.startswith("utf"), default="utf-8")
