"""Weekly triage. A researcher starts from the kinds of fault, and opens a single case only to read it."""

import json
from typing import Any

from django.contrib import admin
from django.db.models import Q, QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html
from django.utils.text import Truncator
from django.utils.translation import gettext_lazy as _

from insight.accounts.admin import ResearchAdmin
from insight.accounts.permissions import user_of
from insight.quality import actions, triage
from insight.quality.exhibit import exhibit_of
from insight.quality.models import BadCase, FaultGroup, Ticket
from insight.quality.overview import counted, to_triage
from insight.retelling import retold

REPEATS_SHOWN = 10
LARGE = ("pack", "failed_output", "meaning")


class Standing(admin.SimpleListFilter):
    title, parameter_name = _("state"), "state"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, Any]]:
        return [("new", _("To triage")), ("open", _("Still open")), ("closed", _("Closed"))]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        if not (
            wanted := {"new": to_triage(), "open": Q(closed=None), "closed": ~Q(closed=None)}.get(self.value() or "")
        ):
            return queryset
        groups = FaultGroup.objects.filter(wanted).values("pk")
        return queryset.filter(pk__in=groups) if queryset.model is FaultGroup else queryset.filter(group__in=groups)


class TriageAdmin(ResearchAdmin):
    """Its page for one row shows a bad case beside its evidence."""

    change_form_template = "admin/quality/exhibit.html"
    list_per_page = 50

    class Media:
        css = {"all": ["quality-admin.css"]}

    def render_change_form(self, request: HttpRequest, context: dict[str, Any], *arguments: Any, **options: Any) -> Any:
        row = context["original"]
        group = row if isinstance(row, FaultGroup) else row.group
        cases = BadCase.objects.filter(group=group).select_related("task") if group else BadCase.objects.none()
        context |= {"group": group, "repeats": cases.defer(*LARGE)[:REPEATS_SHOWN], "repeat_count": cases.count()}
        if case := row if isinstance(row, BadCase) else cases.first():
            pack = json.dumps(case.pack, ensure_ascii=False, indent=1) if case.pack else ""
            address = actions.eval_case_address(case)
            context |= {"case": case, "exhibit": exhibit_of(case), "pack": pack, "eval_case_address": address}
        return super().render_change_form(request, context, *arguments, **options)

    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        """Only what was changed: the rest of the row may have moved on since it was read."""
        obj.save(update_fields=[name for name in form.changed_data if name != "fault"])
        if "fault" in form.changed_data:
            classify = triage.cases_classify if isinstance(obj, BadCase) else triage.groups_classify
            classify([obj.pk], fault=obj.fault, user=user_of(request))

    def formfield_for_choice_field(self, db_field: Any, request: HttpRequest, **options: Any) -> Any:
        """The class that the page showed is sent back, so saving an old page undoes nobody's choice."""
        return super().formfield_for_choice_field(db_field, request, required=True, show_hidden_initial=True, **options)

    @admin.display(description=_("state"))
    def state(self, row: FaultGroup | Ticket) -> Any:
        group = row if isinstance(row, FaultGroup) else row.group
        return _("Closed") if group.closed else _("Reopened") if group.reopened else _("Still open")


@admin.register(FaultGroup)
class FaultGroupAdmin(TriageAdmin):
    list_display = ("named", "fault", "recent", "total", "state", "its_ticket")
    list_filter = (Standing, "fault", "source")
    search_fields = ("title",)
    fields = ("title", "fault")
    actions = [actions.ticket, actions.close, actions.add_to_eval_set, actions.merge, actions.reopen, *actions.CLASSING]

    def get_queryset(self, request: HttpRequest) -> QuerySet[FaultGroup]:
        return counted(FaultGroup.objects.select_related("ticket"))

    @admin.display(description=_("title"), ordering="title")
    def named(self, group: FaultGroup) -> str:
        return retold(group.title)

    @admin.display(description=_("Last 7 days"), ordering="recent")
    def recent(self, group: Any) -> Any:
        return group.recent

    @admin.display(description=_("bad cases"), ordering="total")
    def total(self, group: Any) -> str:
        address = reverse("admin:quality_badcase_changelist", query={"group__id__exact": group.pk})
        return format_html('<a href="{}">{}</a>', address, group.total)

    @admin.display(description=_("ticket"))
    def its_ticket(self, group: FaultGroup) -> str | None:
        if not (ticket := getattr(group, "ticket", None)):
            return None
        return format_html('<a href="{}">#{}</a>', reverse("admin:quality_ticket_change", args=[ticket.pk]), ticket.pk)


@admin.register(BadCase)
class BadCaseAdmin(TriageAdmin):
    list_display = ("said", "task", "source", "step", "fault", "judge", "created")
    list_filter = (Standing, "fault", "judge", "source", "created")
    search_fields = ("=trace_id", "task__title", "code", "reason")
    fields = ("fault",)
    actions = [actions.ticket, actions.close, actions.add_to_eval_set, actions.split, *actions.CLASSING]

    def get_queryset(self, request: HttpRequest) -> QuerySet[BadCase]:
        return BadCase.objects.select_related("task").defer(*LARGE)

    @admin.display(description=_("reason"))
    def said(self, case: BadCase) -> str:
        return Truncator(retold(case.reason[:200])).chars(120)


@admin.register(Ticket)
class TicketAdmin(TriageAdmin):
    list_display = ("__str__", "lever", "owner", "state", "created")
    list_filter = (Standing, "group__fault", ("owner", admin.RelatedOnlyFieldListFilter))
    list_select_related = ("group", "owner")
    search_fields = ("title", "notes")
    fields = ("title", "owner", "notes")
    actions = [actions.close, actions.reopen]

    @admin.display(description=_("Lever"))
    def lever(self, ticket: Ticket) -> str:
        return format_html('<a href="{}">{}</a>', ticket.lever_address, ticket.lever)
