from django.contrib import admin

from insight.accounts.admin import ResearchAdmin
from insight.quality.models import BadCase


@admin.register(BadCase)
class BadCaseAdmin(ResearchAdmin):
    list_display = ("created", "task", "source", "step", "code", "fault")
    list_filter = ("source", "fault", "code")
    search_fields = ("trace_id", "task__title", "reason")
    readonly_fields = (
        "task",
        "trace_id",
        "source",
        "step",
        "code",
        "reason",
        "channel",
        "sender",
        "block_id",
        "prompt_version",
        "pack",
        "failed_output",
    )
    fields = ("fault", *readonly_fields)
