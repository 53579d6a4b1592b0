"""What the gates' forms share. Each turns what a person changed into the changes that `gates.decide` takes."""

from collections.abc import Iterator, Sequence
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from agents.collection import Reviews
from insight.language import worded
from insight.studies.forms.typed import RECORD, Remembering
from insight.workflow.models import Decision, Task


class GateForm(Remembering):
    template = ""
    use_required_attribute = False  # A browser cannot point at a field that is folded away.
    reason = forms.CharField(
        label=_("What is wrong?"), required=False, max_length=2000, widget=forms.Textarea({"rows": 3})
    )

    def __init__(self, task: Task, data: QueryDict | None = None) -> None:
        super().__init__(data)
        self.task = task
        self.approved, self.look_again = "reject" not in self.data, "apply" in self.data
        self.has_model = bool(task.pins.get("providers"))
        self.places: dict[str, str] = {}  # the field that shows an error about a persona, an aspect or a block
        self.notice = ""
        self.build()

    def build(self) -> None:
        """Adds the fields that depend on the task."""

    def changes(self) -> dict[str, Any]:
        return {}

    def reason_unread(self) -> bool:
        """It was sent back with a reason that nothing could read, so much the same is proposed again."""
        last = Decision.objects.filter(step__task=self.task).order_by("pk").last()
        return bool(last and last.user_id and not last.approved and not self.has_model)

    def whole_record(self) -> str:
        return RECORD.dump_json(
            [field for part in self.parts() for field in part.shown()], exclude_defaults=True
        ).decode()

    def parts(self) -> Sequence[Remembering]:
        return [self]

    def clean_reason(self) -> str:
        reason: str = self.cleaned_data["reason"]
        if not self.approved and not reason:
            raise forms.ValidationError(_("Give a reason for sending it back."))
        return reason

    def faults(self) -> Iterator[tuple[str, str, str]]:
        """Each with its field's id and name, for the top of a long page."""
        yield from (("", "", str(error)) for error in self.non_field_errors())
        for part in self.parts():
            for field in part:
                yield from ((field.id_for_label, part.caption(field), str(error)) for error in field.errors)

    def edited(self, name: str) -> Any:
        """None for a field that was left alone."""
        return self.cleaned_data.get(name) if name in self.changed_data else None

    def add_ticks(self, name: str, label: Any, choices: Sequence[tuple[str, str]], ticked: list[str]) -> None:
        self.fields[name] = forms.MultipleChoiceField(
            label=label, choices=choices, initial=ticked, required=False, widget=forms.CheckboxSelectMultiple
        )

    def ticks_changed(self, name: str) -> dict[str, bool]:
        was, now = set(self[name].initial), set(self.cleaned_data[name])
        return {key: key in now for key in sorted(was ^ now)}


class ExportForm(GateForm):
    template = "studies/gates/exports.html"

    def build(self) -> None:
        self.reviews = self.task.artifact(Reviews)
        self.gaps = [worded(gap) for gap in self.reviews.gaps[:1]]
