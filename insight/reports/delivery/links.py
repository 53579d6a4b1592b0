"""Sharing a report, and taking it back. The caller has checked that the user may act on the task."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import timedelta

from django.conf import settings
from django.utils import timezone
from django.utils.translation import gettext as _

from insight.accounts.models import User
from insight.reports.delivery.queue import FEISHU, in_charge, notify, queue, researchers
from insight.reports.models import Link, Sending, Standing, Topic
from insight.reports.recipients import is_inside, recipients_checked
from insight.workflow.models import Task, locked
from tools.errors import InsightError

MOST_REQUESTS = 20  # to renew one copied link


def report_share(task: Task, recipients: str | Iterable[str], *, user: User) -> list[Link]:
    """The new links. Whoever already has a working one, or waits for one, is not sent another."""
    addresses = recipients_checked(recipients)
    with _shareable(task):
        served = {link.address for link in task.links.all() if link.works or link.standing == Standing.HELD}
        links = [task.links.create(address=address, shared_by=user) for address in addresses if address not in served]
        for link in links:
            if is_inside(link.address):
                _open(link)
            elif user.oversees:
                _open(link, decided_by=user)
            _send(link)
        if held := [link for link in links if link.standing == Standing.HELD]:
            notify(task, Topic.APPROVAL, held[0].pk, researchers())
    return links


def link_to_copy(task: Task, *, user: User) -> Link:
    link = Link(task=task, shared_by=user)
    with _shareable(task):
        _open(link)
    return link


def feishu_share(task: Task, *, user: User) -> None:
    if not (settings.DELIVERY.feishu_webhook and settings.ENVIRONMENT.public_url):
        raise InsightError(_("Sending to Feishu needs INSIGHT_FEISHU_WEBHOOK and INSIGHT_PUBLIC_URL. Ask to set them."))
    with locked(task.pk):
        cards = task.messages.filter(topic=Topic.REPORT, address=FEISHU).select_related("link")
        if any(card.link and card.link.works for card in cards):
            raise InsightError(_("The Feishu group already has a link. To send another, revoke that one."))
        link = link_to_copy(task, user=user)
        queue(task, Topic.REPORT, link.pk, [FEISHU], link=link)


def link_decide(link: Link, *, user: User, approved: bool) -> None:
    if not user.oversees:
        raise InsightError(_("Only a researcher can approve a recipient outside the company."))
    with locked(link.task_id):
        link.refresh_from_db()
        if link.standing != Standing.HELD:
            raise InsightError(_("This recipient was already decided, so your decision was not used."))
        if approved:
            _open(link, decided_by=user)
            _send(link)
        else:
            link.standing, link.decided_by = Standing.REFUSED, user
            link.save()


def link_revoke(link: Link) -> None:
    with locked(link.task_id) as task:
        task.links.filter(pk=link.pk).exclude(standing=Standing.REFUSED).update(standing=Standing.REVOKED)
        link.messages.filter(status__in=[Sending.DUE, Sending.FAILED]).update(status=Sending.NEEDLESS)
        if link.address and not task.links.filter(address=link.address, standing=Standing.OPEN).exists():
            task.readers.remove(*User.objects.filter(email__iexact=link.address))


def renewal_ask(link: Link, *, address: str) -> None:
    """A link with an address is renewed for that address alone, whoever asks."""
    asking = [link.address] if link.address else recipients_checked(address)
    if len(asking) != 1:
        raise InsightError(_("Give your email address, to which the new link will be sent."))
    with locked(link.task_id) as task:
        if not link.address:  # many may hold it, and each gets a row of their own
            link = _expired_copy(link, asking[0])
        task.links.filter(pk=link.pk).update(asked=True)
        notify(task, Topic.RENEWAL, link.pk, in_charge(task), link=link)


def link_renew(link: Link, *, user: User) -> None:
    """An outside recipient needs approval again."""
    with locked(link.task_id) as task:
        link.refresh_from_db()
        if not (link.expired and link.address):
            raise InsightError(_("Only an expired link with an address can be renewed."))
        link_revoke(link)
        report_share(task, [link.address], user=user)


@contextmanager
def _shareable(task: Task) -> Iterator[None]:
    with locked(task.pk) as current:
        if current.withdrawn:
            raise InsightError(_("This report was withdrawn, so it cannot be shared. Run the study again."))
        yield


def _expired_copy(link: Link, address: str) -> Link:
    links = link.task.links.filter(standing=Standing.OPEN, expires=link.expires)
    if same := links.filter(address=address).first():
        return same
    if links.filter(asked=True).count() >= MOST_REQUESTS:
        raise InsightError(_("Many requests are waiting. Ask the person who gave you the link."))
    return link.task.links.create(
        address=address, shared_by=link.shared_by, standing=link.standing, expires=link.expires
    )


def _open(link: Link, decided_by: User | None = None) -> None:
    link.standing, link.decided_by = Standing.OPEN, decided_by
    link.expires = timezone.now() + timedelta(days=settings.DELIVERY.link_days)
    link.save()


def _send(link: Link) -> None:
    if link.works:
        link.task.readers.add(*User.objects.filter(email__iexact=link.address, is_active=True))
        queue(link.task, Topic.REPORT, link.pk, [link.address], link=link)
