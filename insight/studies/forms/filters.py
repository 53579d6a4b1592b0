"""The search and filters of the list of studies."""

from typing import Any

from django import forms
from django.db.models import Q, QuerySet
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from insight.accounts.models import User
from insight.workflow.models import CANCELLED, DELIVERED, ESCALATED, HALTED, Task
from tools.marketplaces import MARKETPLACES

STATES = {
    "waiting": (_("Waiting for a decision"), Q(waiting=True)),
    "working": (_("Working"), Q(waiting=False) & ~Q(state__in=HALTED)),
    ESCALATED: (_("Needs attention"), Q(state=ESCALATED)),
    DELIVERED: (_("Delivered"), Q(state=DELIVERED)),
    CANCELLED: (_("Cancelled"), Q(state=CANCELLED)),
}


def _choice(label: Any, choices: list[tuple[str, Any]]) -> forms.ChoiceField:
    return forms.ChoiceField(required=False, choices=choices, widget=forms.Select({"aria-label": label}))


class TaskFilters(forms.Form):
    q = forms.CharField(
        required=False,
        max_length=200,
        widget=forms.SearchInput({"aria-label": _("Search studies"), "placeholder": _("Category, owner or id")}),
    )
    state = _choice(_("State"), [("", _("Any state")), *((key, label) for key, (label, _test) in STATES.items())])
    marketplace = _choice(_("Marketplace"), [("", _("Any marketplace")), *((code, code) for code in MARKETPLACES)])
    owner = _choice(_("Owner"), [("", _("Anyone's")), ("me", _("Mine"))])

    def __init__(self, data: QueryDict, user: User) -> None:
        super().__init__(data)
        self._user = user

    def narrowed(self, tasks: QuerySet[Task]) -> QuerySet[Task]:
        if not self.is_valid():
            return tasks.none()
        asked = self.cleaned_data
        for word in asked["q"].split():
            named = Q(title__icontains=word) | Q(input__brief__category_zh__icontains=word)
            tasks = tasks.filter(named | Q(owner__username__icontains=word) | Q(pk=word))
        if asked["state"]:
            tasks = tasks.filter(STATES[asked["state"]][1])
        if asked["marketplace"]:
            tasks = tasks.filter(input__brief__marketplace=asked["marketplace"])
        return tasks.filter(owner=self._user) if asked["owner"] else tasks
