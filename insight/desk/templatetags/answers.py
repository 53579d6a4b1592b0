from typing import Any

from django import template
from django.urls import reverse
from django.utils.html import conditional_escape, format_html
from django.utils.safestring import SafeString, mark_safe

from insight.desk.telling import Told
from tools.report.sentences import Slot
from tools.report.wording import Span

register = template.Library()


@register.simple_tag(takes_context=True)
def said(context: template.Context, slot: Slot) -> SafeString:
    """Each figure leads to the texts behind it, for the user who asked."""
    told, own = context["told"], context["told"].turn.user_id == context["user"].pk
    spans = told.wording.spans(slot)
    return mark_safe("".join(_figure(told, s) if s.fact and own else conditional_escape(s.text) for s in spans))


@register.inclusion_tag("desk/chart.html", takes_context=True)
def answer_chart(context: template.Context) -> dict[str, Any]:
    told: Told = context["told"]
    if not (chart := told.answer.chart):
        return {}
    rows = [(name, point) for name, point in zip(chart.categories, chart.traces[0].points, strict=True) if point]
    facts = [told.answer.facts[point.fact] for _, point in rows]
    ends = [(fact.value, *(fact.interval or (fact.value, fact.value))) for fact in facts]
    scale = 100 / (max(map(max, ends)) or 1)
    bars = [(*row, *(f"{scale * max(end, 0):.1f}%" for end in each)) for row, each in zip(rows, ends, strict=True)]
    return {"told": told, "user": context["user"], "title": chart.title, "bars": bars}


def _figure(told: Told, span: Span) -> str:
    if span.aside:
        return format_html('<span class="muted">{}</span>', span.text)
    basis = told.wording.figures.basis(told.answer.facts[span.fact or ""])
    address = reverse("desk:fact", args=[told.turn.pk, span.fact])
    return format_html('<a href="{}" title="{}" target="_blank">{}</a>', address, basis, span.text)
