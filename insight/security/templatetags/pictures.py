import re

from django import template
from django.conf import settings

register = template.Library()


@register.filter
def is_amazons(address: str | None) -> bool:
    """The policy blocks a picture from anywhere else, which would tell a stranger's server who looks at it."""
    host = re.match(r"https://[a-z0-9-]+\.([a-z0-9.-]+)/", address or "")
    return bool(host and host[1] in settings.PICTURE_DOMAINS)
