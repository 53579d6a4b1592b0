"""Changes to the aspects: at gate 2 any, and at gate 3 hiding alone."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Annotated, Any

from django.utils.translation import gettext as _
from pydantic import Field, StringConstraints

from agents.artifacts import Scope
from agents.aspects import no_finding
from agents.cross_analysis.overview import AspectTally
from agents.edits import AspectChange, Edits
from agents.recoding import changed, name_key
from agents.terms import plain
from insight.studies.gates.settlement import ChangeError, Typed, instead_of, require_known
from tools.language import Label
from tools.records import Aspect
from tools.report.sentences import Sentence, say, series

MOST_ASPECTS, MOST_PARTS, MOST_EXAMPLES = 40, 4, 10
Words = Annotated[str, StringConstraints(max_length=240)]


class NewAspect(Typed):
    name: Words
    name_zh: Words = ""  # these default to those of a renamed aspect
    definition: Words = ""
    examples: list[Words] = Field([], max_length=MOST_EXAMPLES)


class AspectEdit(Typed):
    old: list[str] = []
    new: list[NewAspect] = Field(min_length=1, max_length=MOST_PARTS)


def own_aspects(aspects: Sequence[Aspect]) -> dict[str, Aspect]:
    """Verdicts, delivery and the seller are not to be changed: the report keeps those apart."""
    return {aspect.name: aspect for aspect in aspects if aspect.scope == "product"}


def listed(scope: Scope, tallies: Mapping[str, AspectTally], edits: Edits) -> list[dict[str, Any]]:
    rows = [
        aspect.model_dump(include={"name", "name_zh", "definition"})
        | tallies[name].model_dump()
        | {"hidden": name in edits.hidden_aspects}
        for name, aspect in own_aspects(scope.aspects).items()
    ]
    return sorted(rows, key=lambda row: (-row["texts"], row["name"]))


def hiding(scope: Scope, earlier: Edits, hidden: Mapping[str, bool]) -> tuple[Edits, list[Sentence]]:
    own = own_aspects(scope.aspects)
    require_known(hidden, own)
    gone = [name for name, hide in hidden.items() if hide and name not in earlier.hidden_aspects]
    back = [name for name, hide in hidden.items() if not hide and name in earlier.hidden_aspects]
    edits = Edits(hidden_aspects=gone, restored=back)
    if gone and own.keys() <= set((earlier | edits).hidden_aspects):
        raise ChangeError(_("That would hide every aspect. Leave at least one."))
    lines = [say("Hid the aspect {name}.", name=_label(own[name])) for name in gone]
    return edits, lines + [say("Brought back {name}.", name=_label(own[name])) for name in back]


def revising(scope: Scope, edits: Edits, typed: Sequence[AspectEdit]) -> Iterator[tuple[AspectChange, Sentence]]:
    """In order, each checked against what the earlier ones leave."""
    aspects = scope.aspects
    for each in typed:
        change = _checked(each, aspects, edits)
        yield change, _worded(change, own_aspects(aspects))
        if len(aspects := changed(aspects, change)) > MOST_ASPECTS:
            message = _("A study has at most %(most)d aspects. Merge two to make room.")
            raise ChangeError(message % {"most": MOST_ASPECTS})


def _checked(typed: AspectEdit, aspects: Sequence[Aspect], edits: Edits) -> AspectChange:
    own, old = own_aspects(aspects), list(dict.fromkeys(typed.old))
    where = next(iter(old), "")
    require_known(old, own, where)
    if len(typed.new) > 1 and len(old) != 1:
        raise ChangeError(_("Split or add one aspect at a time."), where)
    for name in (name for name in old if name in edits.hidden_aspects):
        raise ChangeError(_("“%(name)s” is hidden. Bring it back to change it.") % {"name": name}, name)
    kept = own[where] if old and len(typed.new) == 1 else None
    change = AspectChange(old=old, new=[_aspect(new, kept, where) for new in typed.new])
    names = [name_key(aspect.name) for aspect in changed(aspects, change)]
    for new in (new for new in change.new if names.count(name_key(new.name)) > 1):
        message = _("There is already an aspect called “%(name)s”. Choose another name, or merge the two.")
        raise ChangeError(message % {"name": new.name}, where)
    return change


def _aspect(typed: NewAspect, kept: Aspect | None, where: str) -> Aspect:
    name, chinese = _name(typed.name, where), typed.name_zh or (kept.name_zh if kept else typed.name)
    return Aspect(
        name=name,
        name_zh=chinese if kept and chinese == kept.name_zh else _name(chinese, where),
        definition=typed.definition or (kept.definition if kept else name),
        examples=[*filter(None, typed.examples)] or (kept.examples if kept else []),
    )


def _name(text: str, where: str) -> str:
    """It goes into sentences and tags as it is."""
    try:
        return no_finding(plain(text.replace("/", "|")))
    except ValueError as error:
        message = _("“%(name)s” cannot name an aspect. Use up to five plain words, with no number, slash or markup.")
        raise ChangeError(message % {"name": text[:80]}, where) from error


def _worded(change: AspectChange, known: Mapping[str, Aspect]) -> Sentence:
    old, new = series([_label(known[name]) for name in change.old]), series([*map(_label, change.new)])
    if not change.old:
        return say("Added the aspect {new}.", new=new)
    if len(change.new) > 1:
        return say("Split the aspect {old} into {new}.", old=old, new=new)
    if len(change.old) > 1:
        return say("Merged the aspects {old} into {new}.", old=old, new=new)
    was, now = known[change.old[0]], change.new[0]
    renamed = say("Renamed the aspect {old} to {new}.", old=_both_names(was), new=_both_names(now))
    if was.definition == now.definition:
        return renamed
    defined = instead_of(say("Defined {name} as: {words}", name=_label(now), words=now.definition), was.definition)
    both = say("{first} {second}", first=renamed, second=defined)
    return defined if _label(was) == _label(now) else both


def _both_names(aspect: Aspect) -> str:
    return f"{aspect.name} ({aspect.name_zh})"


def _label(aspect: Aspect) -> Label:
    return Label(en=aspect.name, zh=aspect.name_zh)
