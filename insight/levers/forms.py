"""One form for each lever. Every change goes through one of them."""

from typing import Any

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from pydantic import ValidationError

from agents.brief import Thresholds
from agents.levers import folded
from agents.prompts import prompt_names, shipped
from evaluation.regression.cases import Expected
from insight.accounts.models import User
from insight.levers.models import THRESHOLDS, Change, Kind
from insight.levers.replaying import step_of
from insight.levers.versions import latest_version, levers_at, standing
from insight.quality.models import BadCase, Source, Ticket
from tools.errors import InsightError

MOST_IN_FORCE = 200  # of one kind
OUTSIDE_STEPS = ("classify", "ping", "repair")


class Words(forms.CharField):
    def to_python(self, value: Any) -> str:
        words = " ".join((super().to_python(value) or "").split())
        if words and not (words.isprintable() and any(map(str.isalnum, words))):
            raise forms.ValidationError(gettext("Write words, with no hidden characters."))
        return words


class Phrases(forms.CharField):
    widget = forms.Textarea(attrs={"rows": 2})

    def clean(self, value: Any) -> list[str]:
        return [phrase for line in super().clean(value).splitlines() if (phrase := Words(required=False).clean(line))]


class LeverForm(forms.Form):
    kind: Kind
    note = Words(label=_("Why"), max_length=300, required=False)
    ticket = forms.ModelChoiceField(
        Ticket.objects.all(), label=_("Ticket number"), required=False, widget=forms.NumberInput
    )

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.order_fields([name for name in self.fields if name not in ("note", "ticket")])

    def clean(self) -> None:
        if self.errors:
            return
        if standing(latest_version()).filter(kind=self.kind).count() >= MOST_IN_FORCE:
            message = gettext("At most %(count)d levers of one kind can be in force. Undo one first.")
            raise forms.ValidationError(message % {"count": MOST_IN_FORCE})
        try:
            self.value = self.checked(**self.cleaned_data)
        except InsightError as error:
            raise forms.ValidationError(str(error)) from None

    def checked(self, **given: Any) -> dict[str, Any]:
        """What the change stores beside its name."""
        raise NotImplementedError

    def save(self, user: User) -> Change:
        given = {key: self.cleaned_data.get(key) for key in ("name", "note", "ticket", "bad_case")}
        return Change.objects.create(kind=self.kind, value=self.value, user=user, **given)

    def refuse_repeat(self, value: dict[str, Any]) -> dict[str, Any]:
        for change in standing(latest_version()).filter(kind=self.kind):
            if (folded(change.name), change.value) == (folded(self.cleaned_data["name"]), value):
                raise InsightError(
                    gettext("This is already in force, since version %(number)d.") % {"number": change.pk}
                )
        return value


class TermForm(LeverForm):
    kind = Kind.TERM
    name = Words(
        label=_("Word or phrase"),
        min_length=2,
        max_length=80,
        help_text=_("Sentences that use it are withheld, quotes avoid it, and a model may not write it."),
    )

    def checked(self, **given: Any) -> dict[str, Any]:
        return self.refuse_repeat({})


def _ranged_thresholds() -> list[tuple[str, str]]:
    limits = Thresholds.model_json_schema()["properties"]
    return [(name, "{} ({minimum:,}–{maximum:,})".format(label, **limits[name])) for name, label in THRESHOLDS.items()]


class ThresholdForm(LeverForm):
    kind = Kind.THRESHOLD
    name = forms.ChoiceField(label=_("What a full study should reach"), choices=_ranged_thresholds)
    number = forms.FloatField(label=_("New value"))

    def checked(self, **given: Any) -> dict[str, Any]:
        name = given["name"]
        try:
            return {"number": getattr(Thresholds.model_validate({name: given["number"]}), name)}
        except ValidationError:
            limits = Thresholds.model_json_schema()["properties"][name]
            whole = gettext("Give a whole number from %(minimum)d to %(maximum)d.")
            other = gettext("Give a number from %(minimum)d to %(maximum)d.")
            raise InsightError((whole if limits["type"] == "integer" else other) % limits) from None


class HintForm(LeverForm):
    kind = Kind.HINT
    name = Words(label=_("Also search the knowledge base for"), min_length=2, max_length=200)
    category = Words(label=_("Only where the category's name holds"), max_length=120, required=False)

    def checked(self, **given: Any) -> dict[str, Any]:
        return self.refuse_repeat({"category": given["category"]})


def open_prompts() -> list[str]:
    return [name for name in prompt_names() if name not in OUTSIDE_STEPS]


def prompt_text(name: str) -> str:
    """The newest version's."""
    rewrite = levers_at(latest_version()).prompts.get(name)
    return rewrite.text if rewrite else shipped(name).text


class PromptForm(LeverForm):
    kind = Kind.PROMPT
    name = forms.ChoiceField(choices=lambda: [(name, name) for name in open_prompts()], widget=forms.HiddenInput)
    text = forms.CharField(
        label=_("Text of the prompt"), min_length=20, max_length=20_000, widget=forms.Textarea(attrs={"rows": 14})
    )
    percent = forms.IntegerField(
        label=_("Share of new tasks, in percent"),
        min_value=0,
        max_value=100,
        initial=20,
        help_text=_("At 0, only replays and regression runs use it."),
    )

    def checked(self, **given: Any) -> dict[str, Any]:
        value = {"text": given["text"].replace("\r\n", "\n"), "percent": given["percent"]}
        newest = standing(latest_version()).filter(kind=self.kind, name=given["name"]).last()
        if value == newest.value if newest else value["text"] == shipped(given["name"]).text:
            raise InsightError(gettext("This is the prompt in force. Change its text first."))
        return value


class CaseForm(LeverForm):
    kind = Kind.CASE
    bad_case = forms.ModelChoiceField(BadCase.objects.all(), label=_("Bad case number"), widget=forms.NumberInput)
    name = Words(label=_("What must hold"), max_length=200)
    never_says = Phrases(label=_("It must not say"), max_length=2000, required=False, help_text=_("One a line."))
    says = Phrases(label=_("It must say"), max_length=2000, required=False, help_text=_("One a line."))
    least_score = forms.FloatField(label=_("Lowest score"), min_value=0.1, max_value=5, required=False)

    def checked(self, **given: Any) -> dict[str, Any]:
        case, expected = (
            given["bad_case"],
            Expected(**{key: given[key] for key in ("says", "never_says", "least_score")}),
        )
        step = step_of(case)
        if expected.least_score and step.name != "evaluation":
            raise InsightError(gettext("Only a bad case of the evaluation has a score. Leave the score empty."))
        if expected == Expected() and case.source != Source.FAILURE:
            raise InsightError(gettext("State what the step must say, or must not, so that the case can fail."))
        return self.refuse_repeat({"step": str(step), "expected": expected.model_dump(exclude_defaults=True)})


FORMS = {form.kind: form for form in (TermForm, ThresholdForm, HintForm, PromptForm, CaseForm)}


class RunForm(forms.Form):
    baseline = forms.IntegerField(
        label=_("Earlier version"),
        min_value=0,
        required=False,
        help_text=_("Empty: the last clean run. 0: as shipped."),
    )
    candidate = forms.IntegerField(
        label=_("Version to test"), min_value=0, required=False, help_text=_("Empty: today's.")
    )
    models = forms.BooleanField(label=_("Test the prompts too, with paid calls"), required=False, initial=True)
