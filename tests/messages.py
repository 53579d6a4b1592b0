"""`make messages`: update the Chinese catalogue from the source, compile it, and list what is untranslated."""

import ast
import tomllib
from collections.abc import Iterator
from io import BytesIO
from pathlib import Path

from babel.messages import Catalog, Message
from babel.messages.extract import DEFAULT_KEYWORDS, extract
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po, write_po
from django.utils.translation import templatize

from tools.language import CATALOGUES, LOCALES

ROOT = Path(__file__).parents[1]
PO = CATALOGUES / LOCALES["zh"] / "LC_MESSAGES" / "django.po"
MO = PO.with_suffix(".mo")
SOURCES = ["agents/**/*.py", "evaluation/**/*.py", "insight/**/*.py", "tools/**/*.py", "templates/**/*.html"]
ASPECTS = "tools/analysis/library/*.toml"  # their definitions
KEYWORDS = {
    **DEFAULT_KEYWORDS,
    **dict.fromkeys(["say", "gettext_noop", "gettext_lazy"]),
    **{f"{name}_lazy": DEFAULT_KEYWORDS[name] for name in ["ngettext", "pgettext", "npgettext"]},
}


def as_python(path: Path) -> bytes:
    """A file's gettext calls, one a line. Before Python 3.12, Babel cannot see those inside an f-string."""
    source = path.read_text("utf-8")
    if path.suffix == ".html":
        return "\n".join(line.strip() for line in templatize(source).splitlines()).encode()
    calls = [node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Call)]
    marked = [call for call in calls if ast.unparse(call.func).rpartition(".")[2] in KEYWORDS]
    marked.sort(key=lambda call: (call.lineno, call.col_offset))
    return "\n".join(ast.unparse(ast.Call(call.func, call.args, [])) for call in marked).encode()


def extracted() -> Iterator[tuple[str, str | tuple[str, str], str | None]]:
    for path in sorted(path for pattern in SOURCES for path in ROOT.glob(pattern)):
        for _, message, _, context in extract("python", BytesIO(as_python(path)), KEYWORDS):
            yield path.relative_to(ROOT).as_posix(), message, context
    for path in sorted(ROOT.glob(ASPECTS)):
        for entry in tomllib.loads(path.read_text("utf-8")).values():
            if isinstance(entry, dict):
                yield path.relative_to(ROOT).as_posix(), entry["means"], None


def stored() -> Catalog:
    with PO.open("rb") as file:
        return read_po(file)


def updated() -> Catalog:
    """The messages of today's source, with the translations that the .po file has for them."""
    catalogue = stored()
    template = Catalog(creation_date=catalogue.creation_date)
    for file, message, context in extracted():
        template.add(message, locations=[(file, None)], context=context)
    catalogue.update(template, no_fuzzy_matching=True)
    return catalogue


def translations(message: Message) -> list[str]:
    return list(message.string) if message.pluralizable else [message.string]


def untranslated(catalogue: Catalog) -> list[Message]:
    return [message for message in catalogue if message.id and (message.fuzzy or not all(translations(message)))]


def main() -> None:
    catalogue = updated()
    with PO.open("wb") as po, MO.open("wb") as mo:
        write_po(po, catalogue, width=0, ignore_obsolete=True, include_lineno=False)
        write_mo(mo, catalogue)
    missing = untranslated(catalogue)
    for message in missing:
        print(f"{message.locations[0][0]}: {message.id}")
    print(f"{len(missing)} of {len(catalogue)} messages are untranslated in {PO.relative_to(ROOT)}")


if __name__ == "__main__":
    main()
