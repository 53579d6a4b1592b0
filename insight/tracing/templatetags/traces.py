from django import template
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

register = template.Library()


@register.filter
def duration(seconds: float | None) -> str:
    if seconds is None:
        return "–"
    if seconds < 1:
        return _("%(number)s ms") % {"number": round(1000 * seconds)}
    if seconds < 120:
        return _("%(number)s s") % {"number": _short(seconds)}
    if seconds < 7200:
        return _("%(number)s min") % {"number": _short(seconds / 60)}
    return _("%(number)s h") % {"number": _short(seconds / 3600)}


@register.filter
def yuan(cost: float) -> str:
    """One call can cost a fraction of a fen."""
    return "–" if not cost else f"¥{cost:.4f}" if cost < 0.01 else f"¥{cost:,.2f}"


@register.filter
def counted(number: int) -> str:
    return f"{number:,}" if number else "–"


@register.filter
def named(word: str) -> str:
    """A span's kind or state."""
    return {
        "step": pgettext("span", "step"),
        "agent": pgettext("span", "agent"),
        "tool": pgettext("span", "tool"),
        "model": pgettext("span", "model"),
        "service": pgettext("span", "service"),
        "running": pgettext("span", "running"),
        "lost": pgettext("span", "interrupted"),
        "failed": pgettext("span", "failed"),
        "slow": pgettext("span", "slow"),
    }.get(word, word)


def _short(number: float) -> str:
    return f"{number:.1f}".removesuffix(".0")
