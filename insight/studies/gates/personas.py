"""Gate 2: who the personas are, and what the aspects are."""

from collections.abc import Iterator, Mapping
from typing import Any

from django.utils.translation import gettext as _
from pydantic import Field

from agents.artifacts import Scope
from agents.cross_analysis import CrossAnalysis
from agents.cross_analysis.personas import Persona, as_edited, can_bound, draft_personas
from agents.edits import Edits, Signs
from insight.language import worded
from insight.studies.decided import edits_of
from insight.studies.gates.aspects import AspectEdit, hiding, listed, revising
from insight.studies.gates.settlement import ChangeError, Line, Settlement, Typed, instead_of, require_known, stored
from insight.studies.workspace import study_of
from insight.workflow.models import Task
from tools import facets
from tools.facts.tags import family_of, value_of
from tools.language import Label
from tools.report.sentences import Sentence, Slot, say, series

MOST_SIGNS, MOST_RULES, MOST_ASPECT_EDITS = 12, 4, 40


class PersonaEdit(Typed):
    name: Line | None = None
    include: list[str] | None = None  # signs
    exclude: list[str] | None = None
    rules: list[Line] | None = Field(None, max_length=MOST_RULES)
    dropped: bool | None = None
    merge_into: str | None = None


class PersonaChanges(Typed):
    personas: dict[str, PersonaEdit] = {}  # by id
    aspects: list[AspectEdit] = Field([], max_length=MOST_ASPECT_EDITS)  # in order
    hidden: dict[str, bool] = {}  # by aspect


def proposal(task: Task) -> dict[str, Any]:
    analysis, scope, edits = task.artifact(CrossAnalysis), task.artifact(Scope), edits_of(task)
    signs = sorted(analysis.overview.signs.items(), key=lambda pair: -pair[1])
    skipped = scope.recoding.skipped if scope.recoding else []
    return {
        "texts": analysis.overview.texts,
        "personas": [_card(persona, edits) for persona in analysis.personas],
        "signs": [{"sign": tag, "label": worded(_label(tag)), "texts": count} for tag, count in signs],
        "aspects": listed(scope, analysis.overview.aspects, edits),
        "skipped": [[*change.old, *(aspect.name for aspect in change.new)] for change in skipped],
    }


def preview(task: Task, changes: PersonaChanges) -> list[dict[str, Any]]:
    """The personas as these changes would leave them, by the code that the report uses. Nothing is stored."""
    personas, study = task.artifact(CrossAnalysis).personas, study_of(task)
    study.edits |= _Editor(task, changes.personas).edits
    redrawn = {each.id: each for each in draft_personas(study, {each.id: each.segment for each in personas})}
    same = {each.id for each in personas if each.segment.signs == redrawn[each.id].segment.signs}
    return [_card(each if each.id in same else redrawn[each.id], study.edits) for each in personas]


def settlement(task: Task, changes: PersonaChanges) -> Settlement:
    editor, scope, earlier = _Editor(task, changes.personas), task.artifact(Scope), edits_of(task)
    hides, hidden = hiding(scope, earlier, changes.hidden)
    revisions = list(revising(scope, earlier | hides, changes.aspects))
    edits = editor.edits.model_copy(update={"hidden_aspects": hides.hidden_aspects})
    edits.aspect_changes = [change for change, _line in revisions]
    edits.restored += hides.restored + [new.name for change in edits.aspect_changes for new in change.new]
    summary = [*editor.lines, *hidden, *(line for _change, line in revisions)]
    step = "scope" if revisions else "workers" if hidden else "cross_analysis" if summary else None
    return Settlement(stored(edits), summary, step, reopens=bool(revisions or hides.restored))


class _Editor:
    """Turns what was typed into edits, and into lines for the log."""

    def __init__(self, task: Task, typed: Mapping[str, PersonaEdit]) -> None:
        self.task, self.analysis, self.earlier = task, task.artifact(CrossAnalysis), edits_of(task)
        self.personas = {each.id: as_edited(each, self.earlier) for each in self.analysis.personas}
        self.edits = Edits()
        require_known([*typed, *(each.merge_into for each in typed.values() if each.merge_into)], self.personas)
        self.lines = [line for key, each in typed.items() for line in self._edit(self.personas[key], each)]
        self.lines += [self._merge(key, each.merge_into, typed) for key, each in typed.items() if each.merge_into]
        for key in (key for key in self.edits.persona_signs if key not in self.edits.dropped_personas):
            self._check_signs(key)

    def _edit(self, persona: Persona, typed: PersonaEdit) -> Iterator[Sentence]:
        key, name, was = persona.id, persona.name, persona.segment.signs
        include = was.include if typed.include is None else list(dict.fromkeys(typed.include))
        exclude = was.exclude if typed.exclude is None else list(dict.fromkeys(typed.exclude))
        require_known([*include, *exclude], self.analysis.overview.signs, key)
        signs = was if (set(include), set(exclude)) == (set(was.include), set(was.exclude)) else None
        if not signs:
            self.edits.persona_signs[key] = signs = Signs(include=include, exclude=exclude)
            if set(include) != set(was.include):
                line = say("“{name}” now includes {signs}.", name=name, signs=_labels(include))
                yield instead_of(line, _labels(was.include))
            if set(exclude) != set(was.exclude):
                line = say("“{name}” now excludes {signs}.", name=name, signs=_labels(exclude))
                yield instead_of(line, _labels(was.exclude))
        if typed.name and typed.name != worded(name):
            self.edits.persona_names[key], self.edits.persona_signs[key] = typed.name, signs
            yield say("Renamed the persona “{old}” to “{new}”.", old=name, new=typed.name)
        if typed.rules is not None and typed.rules != [*map(worded, persona.rules)]:
            self.edits.persona_rules[key], self.edits.persona_signs[key] = typed.rules, signs
            line = say("Set the rules of “{name}” to: {rules}", name=name, rules=" / ".join(typed.rules) or say("none"))
            yield instead_of(line, " / ".join(map(worded, persona.rules)) or say("none"))
        if typed.dropped and key not in self.earlier.dropped_personas:
            self.edits.dropped_personas.append(key)
            yield say("Dropped the persona “{name}”.", name=name)
        if typed.dropped is False and key in self.earlier.dropped_personas:
            self.edits.restored.append(key)
            yield say("Brought back {name}.", name=name)

    def _merge(self, key: str, into: str, typed: Mapping[str, PersonaEdit]) -> Sentence:
        """Everyone in either is in the merged one, so only what both exclude stays excluded."""
        dropped = (self.earlier | self.edits).dropped_personas
        if into in dropped or typed.get(into, PersonaEdit()).merge_into:
            raise ChangeError(_("Merge a persona into another that stays."), key)
        first, second = (self.edits.persona_signs.get(k, self.personas[k].segment.signs) for k in (into, key))
        self.edits.persona_signs[into] = Signs(
            include=list(dict.fromkeys(first.include + second.include)),
            exclude=[tag for tag in first.exclude if tag in second.exclude],
        )
        self.edits.dropped_personas.append(key)
        return say("Merged “{name}” into “{other}”.", name=self.personas[key].name, other=self.personas[into].name)

    def _check_signs(self, key: str) -> None:
        if (signs := self.edits.persona_signs[key]) == self.personas[key].segment.signs:
            return
        if not 1 <= len(signs.include) <= MOST_SIGNS or len(signs.exclude) > MOST_SIGNS:
            message = _("Include from 1 to %(most)d signs, and exclude at most as many.")
            raise ChangeError(message % {"most": MOST_SIGNS}, key)
        for tag in (tag for tag in signs.include if tag in signs.exclude):
            message = _("“%(sign)s” is both included and excluded. Untick one.")
            raise ChangeError(message % {"sign": worded(_label(tag))}, key)
        if not can_bound(study_of(self.task), signs):
            raise ChangeError(_("A persona needs at least three people, and not everyone. Change its signs."), key)


def _card(drafted: Persona, edits: Edits) -> dict[str, Any]:
    persona = as_edited(drafted, edits)
    return persona.segment.signs.model_dump() | {
        "id": persona.id,
        "name": worded(persona.name),
        "boundary": worded(persona.boundary),
        "rules": [*map(worded, persona.rules)],
        "size": len(persona.evidence_ids),
        "sample": [member.model_dump() for member in persona.sample],
        "dropped": persona.id in edits.dropped_personas,
    }


def _labels(tags: list[str]) -> Slot:
    return series([*map(_label, tags)], "or") if tags else say("none")


def _label(tag: str) -> Label:
    return facets.label(family_of(tag), value_of(tag))
