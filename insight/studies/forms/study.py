from typing import IO, Any

from django import forms
from django.conf import settings
from django.http import QueryDict
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from agents.brief import Brief
from insight.accounts.models import User
from insight.accounts.permissions import may_act
from insight.reports.recipients import recipients_checked
from insight.studies.forms.fields import ListField
from insight.studies.models import brief_of
from insight.studies.photos import photo_file, photo_kept, photo_named, photo_save, photo_token
from insight.studies.services import MAX_ASINS, MAX_CATEGORY, MAX_QUESTIONS, brief_from
from insight.studies.sources import configured_services, given_by
from insight.workflow.models import Decision, Task
from tools.errors import InsightError
from tools.keywords.idioms import PLATFORMS
from tools.marketplaces import MARKETPLACES
from tools.report.citations import platform_name

UP_FRONT = ("category", "photo", "marketplace")


def _day(label: Any) -> forms.DateField:
    return forms.DateField(label=label, required=False, widget=forms.DateInput({"type": "date"}, "%Y-%m-%d"))


class BriefForm(forms.Form):
    """Once it is valid, `brief` is what was asked for."""

    brief: Brief

    category = forms.CharField(
        label=_("Category"),
        max_length=MAX_CATEGORY,
        help_text=_("In English or the marketplace's language, such as “hair dryer”."),
    )
    category_zh = forms.CharField(
        label=_("Chinese name"), required=False, max_length=MAX_CATEGORY, help_text=_("The title of a Chinese report.")
    )
    marketplace = forms.ChoiceField(
        label=_("Marketplace"), choices=[(code, f"{code} · amazon.{m.domain}") for code, m in MARKETPLACES.items()]
    )
    language = forms.ChoiceField(label=_("Language of the report"), choices=[("en", "English"), ("zh", "简体中文")])
    own_asin = forms.CharField(label=_("Your own ASIN"), required=False, max_length=40)
    since = _day(_("Evidence from"))
    until = _day(_("Evidence until"))
    asins = ListField(label=_("ASINs to include"), required=False, most=MAX_ASINS, separators=r"[\s,;，、]", rows=2)
    platforms = forms.MultipleChoiceField(
        label=_("Collect posts only from"),
        required=False,
        choices=[(name, platform_name(name)) for name in PLATFORMS],
        widget=forms.CheckboxSelectMultiple,
    )
    questions = ListField(
        label=_("Your questions"),
        required=False,
        most=MAX_QUESTIONS,
        help_text=_("Up to five, one a line. The report answers each, or says that the evidence cannot."),
        rows=3,
    )
    budget = forms.FloatField(label=_("Budget in yuan"), required=False, min_value=0)

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.fields["category"].widget.attrs["autofocus"] = not self.is_bound
        message = gettext("Data and models together. The study stops there; at most ¥%(most)g.")
        self.fields["budget"].help_text = message % {"most": settings.ENVIRONMENT.budget}
        self.fields["budget"].widget.attrs["placeholder"] = f"{settings.ENVIRONMENT.budget:g}"
        if "social" not in given_by(configured_services()) and not self.initial.get("platforms"):
            del self.fields["platforms"]
        if settings.ENVIRONMENT.providers():
            self.fields["category"].required = False
            self.fields["category"].help_text = _("In English, Chinese or the marketplace's language.")

    def clean(self) -> None:
        if self.errors:
            return
        given = {name: value for name, value in self.cleaned_data.items() if name in Brief.model_fields and value}
        given |= {"category": given.get("category") or given.get("category_zh", ""), "photo": self.chosen_photo()}
        try:
            self.brief = brief_from(**given)
        except InsightError as error:
            self.add_error(None, str(error))

    def chosen_photo(self) -> IO[bytes] | None:
        return None


class StudyForm(BriefForm):
    photo = forms.FileField(
        label=_("A photo of the product"),
        required=False,
        help_text=_("Instead of a name, or beside it. It is sent to the language model."),
        widget=forms.FileInput({"accept": "image/jpeg,image/png,image/webp,image/gif"}),
    )
    recipients = forms.CharField(
        label=_("Send the report to"),
        required=False,
        help_text=_("Email addresses, with commas between. They get it once it is signed off."),
        widget=forms.Textarea({"rows": 2}),
    )
    automatic_gates = forms.MultipleChoiceField(
        label=_("Approve without asking me"),
        required=False,
        choices=[
            ("keyword_gate", _("The scope")),
            ("persona_gate", _("The personas")),
            ("final_gate", _("The report")),
        ],
        widget=forms.CheckboxSelectMultiple,
    )

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.kept_photo = self.data.get("kept_photo", "")  # a browser forgets a chosen file when a form comes back
        if not settings.ENVIRONMENT.providers():
            del self.fields["photo"]

    @property
    def unfolded(self) -> bool:
        folded = (field for field in self if field.name not in {*UP_FRONT, "language"})
        return any(field.errors or field.value() not in (None, "", []) for field in folded)

    @property
    def photo_shown(self) -> str | None:
        name = photo_kept(self.kept_photo)
        return f"data:image/jpeg;base64,{photo_named(name).base64}" if name else None

    def clean_photo(self) -> None:
        if file := self.cleaned_data["photo"]:
            try:
                self.kept_photo = photo_token(photo_save(file))
            except InsightError as error:
                raise forms.ValidationError(str(error)) from error

    def clean_recipients(self) -> list[str]:
        try:
            return recipients_checked(self.cleaned_data["recipients"])
        except InsightError as error:
            raise forms.ValidationError(str(error)) from error

    def chosen_photo(self) -> IO[bytes] | None:
        name = photo_kept(self.kept_photo)
        return photo_file(name) if name else None


class EditForm(BriefForm):
    """The input of a study that has stopped."""

    def __init__(self, task: Task, data: QueryDict | None) -> None:
        self._photo = brief_of(task).photo
        super().__init__(data, initial=brief_of(task).model_dump() | {"budget": task.input.get("budget")})
        if Decision.objects.filter(step__task=task, step__name="keyword_gate").exclude(user=None).exists():
            self.fields["category"].disabled = self.fields["marketplace"].disabled = True
            self.fields["category"].help_text = _("Its scope was already decided. For another, start a new study.")

    def clean(self) -> None:
        super().clean()
        if not self.errors:
            self.brief.photo = self._photo  # by its old name, so that an unchanged brief stays equal

    def chosen_photo(self) -> IO[bytes] | None:
        return photo_file(self._photo) if self._photo else None


def rerun_of(task: Task, user: User) -> dict[str, Any]:
    """A form's first values: the same question, with a window that is open to newer evidence."""
    kept = {"budget": task.input.get("budget"), "recipients": ", ".join(task.input.get("recipients", []))}
    question = brief_of(task).model_dump(exclude={"photo", "until"}) | {"category": task.title}
    return question | kept if may_act(user, task) else question  # a reader is not told who else was sent it
