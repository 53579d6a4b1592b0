"""Pulling a lever, and undoing that, from code."""

from typing import Any

from django.utils.translation import gettext as _

from insight.accounts.models import User
from insight.levers.forms import FORMS
from insight.levers.models import Change, Kind
from insight.quality.models import BadCase
from tools.errors import InsightError


def lever_pull(kind: Kind, *, user: User, **fields: Any) -> Change:
    """The fields are those of the lever's form."""
    if not (form := FORMS[kind](fields)).is_valid():
        raise InsightError(" ".join(str(message) for messages in form.errors.values() for message in messages))
    return form.save(user)


def eval_case_add(case: BadCase, *, user: User, **fields: Any) -> Change:
    """A failed step or check needs no fields: the step must then pass. Any other case needs `says` or `never_says`."""
    name = _("Bad case %(number)d does not recur") % {"number": case.pk}
    return lever_pull(Kind.CASE, user=user, **{"bad_case": case.pk, "name": name} | fields)


def lever_undo(change: Change, *, user: User) -> Change:
    """A second undo changes nothing."""
    if change.kind == Kind.UNDO:
        raise InsightError(_("An undo cannot be undone. Pull the lever again."))
    fields = {"kind": Kind.UNDO, "name": change.name, "ticket": change.ticket, "user": user}
    return Change.objects.get_or_create(undoes=change, defaults=fields)[0]
