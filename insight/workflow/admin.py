from django.contrib import admin

from insight.accounts.admin import ResearchAdmin
from insight.workflow.models import Task


@admin.register(Task)
class TaskAdmin(ResearchAdmin):
    list_display = ("title", "id", "state", "owner", "score", "created")
    view_on_site = False
    list_filter = ("workflow_name", "state")
    search_fields = ("title", "id", "trace_id")
    readonly_fields = ("title", "owner", "state", "trace_id", "input", "pins")
    fields = (*readonly_fields, "readers")
    filter_horizontal = ("readers",)
