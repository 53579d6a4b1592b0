"""The delivery panel of a task, and the researchers' list of what waits for them."""

from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from insight.accounts.permissions import researcher_of, task_named, tasks_for, user_of
from insight.reports.delivery import links
from insight.reports.delivery.folder import mail_folder
from insight.reports.delivery.outbox import message_retry, stuck
from insight.reports.delivery.tokens import link_path, public
from insight.reports.models import Link, Message, Sending, Standing, Topic
from insight.workflow.models import DELIVERED, Task
from tools.errors import InsightError

MOST_LISTED = 200


def panel_context(request: HttpRequest, task: Task) -> dict[str, Any]:
    sent = list(task.messages.all())
    letters = {message.link_id: message for message in sent if message.topic == Topic.REPORT}
    shared = task.links.select_related("decided_by")
    return {
        "task": task,
        "delivered": task.state == DELIVERED and not task.withdrawn,
        "links": [(link, letters.get(link.pk), _address(request, link)) for link in shared],
        "notices": [m for m in sent if m.topic != Topic.REPORT and m.error and m.status != Sending.NEEDLESS],
        "under_way": any(message.under_way for message in sent),
        "folder": mail_folder(),
        "public": settings.ENVIRONMENT.public_url,
        "feishu": settings.DELIVERY.feishu_webhook is not None,
        "domains": settings.DELIVERY.company_domains,
        "days": settings.DELIVERY.link_days,
    }


def delivery(request: HttpRequest, task_id: str) -> HttpResponse:
    task = task_named(request, task_id, "act")
    if request.method != "POST":
        return _panel(request, task)
    if task.state != DELIVERED and "retry" not in request.POST:
        raise Http404
    try:
        _act(request, task)
    except InsightError as error:
        return _panel(request, task, error=error, typed=request.POST.get("recipients", ""))
    return _panel(request, task) if _is_htmx(request) else redirect("delivery", task.pk)


def approvals(request: HttpRequest) -> HttpResponse:
    researcher_of(request)
    held = Link.objects.filter(standing=Standing.HELD, task__state=DELIVERED).select_related("task", "shared_by")
    unsent = stuck().select_related("task").reverse()
    return render(request, "reports/approvals.html", {"held": held[:MOST_LISTED], "stuck": unsent[:MOST_LISTED]})


@require_POST
def approve(request: HttpRequest, link_id: str) -> HttpResponse:
    user = user_of(request)
    link = get_object_or_404(Link, pk=link_id, task__in=tasks_for(user, "act"))
    researcher_of(request)
    try:
        links.link_decide(link, user=user, approved="approve" in request.POST)
    except InsightError as error:
        messages.error(request, str(error))
    return redirect("approvals")


def _act(request: HttpRequest, task: Task) -> None:
    """Each button's name is its action, and its value the link or message that it is about."""
    user = user_of(request)
    actions: dict[str, Callable[[str], object]] = {
        "share": lambda value: _share(request, task),
        "copy": lambda value: links.link_to_copy(task, user=user),
        "feishu": lambda value: links.feishu_share(task, user=user),
        "approve": lambda key: links.link_decide(_link(task, key), user=user, approved=True),
        "refuse": lambda key: links.link_decide(_link(task, key), user=user, approved=False),
        "revoke": lambda key: links.link_revoke(_link(task, key)),
        "renew": lambda key: links.link_renew(_link(task, key), user=user),
        "retry": lambda key: message_retry(_message(task, key)),
    }
    name = next((name for name in actions if name in request.POST), "share")
    actions[name](request.POST.get(name, ""))


def _share(request: HttpRequest, task: Task) -> None:
    if not links.report_share(task, request.POST.get("recipients", ""), user=user_of(request)):
        raise InsightError(_("Give an address that is not yet on the list."))


def _link(task: Task, key: str) -> Link:
    return get_object_or_404(task.links.all(), pk=key if key.isalnum() else "")


def _message(task: Task, key: str) -> Message:
    return get_object_or_404(task.messages.all(), pk=int(key) if key.isdecimal() and len(key) < 18 else 0)


def _address(request: HttpRequest, link: Link) -> str:
    return (public(link_path(link)) or request.build_absolute_uri(link_path(link))) if link.works else ""


def _panel(request: HttpRequest, task: Task, **more: Any) -> HttpResponse:
    template = "reports/panel.html" if _is_htmx(request) else "reports/delivery.html"
    return render(request, template, panel_context(request, task) | more)


def _is_htmx(request: HttpRequest) -> bool:
    return "HX-Request" in request.headers
