"""Who is to be told what. A message is a row, written in the transaction of its cause, and once."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from typing import Any

from django.conf import settings
from django.db.models import Q

from insight.accounts.models import Role, User
from insight.reports.models import Message, Topic
from insight.workflow.models import Step, Task

FEISHU = ""  # in place of an address


@dataclass(frozen=True)
class News:
    """Plain text, already in its readers' language."""

    title: str
    lead: str
    lines: list[str] = field(default_factory=list)
    path: str = ""  # of the page that its button opens


def queue(task: Task | None, topic: Topic, occasion: str, addresses: Iterable[str], **about: Any) -> None:
    messages = [Message(task=task, topic=topic, occasion=occasion, address=to, **about) for to in addresses]
    Message.objects.bulk_create(messages, ignore_conflicts=True)


def notify(task: Task | None, topic: Topic, occasion: str, addresses: Iterable[str], **about: Any) -> None:
    """By email, and on Feishu where that is set up."""
    queue(task, topic, occasion, [*addresses, *([FEISHU] if settings.DELIVERY.feishu_webhook else [])], **about)


def announce(occasion: str, news: News, addresses: Iterable[str] = ()) -> None:
    """Like `notify`, for what belongs to no task. An occasion, such as "digest 2027-W02", is announced once."""
    notify(None, Topic.NEWS, occasion, addresses, news=asdict(news))


def researchers() -> list[str]:
    return _addresses(Q(role=Role.RESEARCHER)) or _addresses(Q(is_superuser=True))


def in_charge(task: Task) -> list[str]:
    """The owner, or the researchers if the owner cannot be reached or can no longer act."""
    return (_addresses(Q(pk=task.owner_id)) if task.owner.starts_tasks else []) or researchers()


def escalation_of(step: Step) -> str:
    """A resumed step can fail again, which is news again."""
    return f"{step.pk} {step.finished}"


def _addresses(who: Q) -> list[str]:
    found = User.objects.filter(who, is_active=True).exclude(email="").values_list("email", flat=True)
    return sorted({address.lower() for address in found})
