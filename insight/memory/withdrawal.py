from django.utils import timezone
from django.utils.translation import gettext as _

from insight.accounts.models import User
from insight.reports.delivery.links import link_revoke
from insight.tracing.excerpts import legible
from insight.workflow.models import DELIVERED, locked
from tools.errors import InsightError

LONGEST_REASON = 500


def report_withdraw(task_id: str, *, user: User, reason: str) -> None:
    """For good. The caller has checked that the user may act on the task."""
    reason = " ".join(legible(reason).split())
    if not 0 < len(reason) <= LONGEST_REASON:
        raise InsightError(_("Say why it is withdrawn, in at most %(most)d characters.") % {"most": LONGEST_REASON})
    with locked(task_id) as task:
        if task.state != DELIVERED or task.withdrawn:
            raise InsightError(_("Only a delivered report can be withdrawn, and only once."))
        task.withdrawn, task.input["withdrawal"] = timezone.now(), {"user": str(user), "reason": reason}
        task.save(update_fields=["withdrawn", "input"])
        for remembered in (task.knowledge, task.category_names, task.lessons):
            remembered.all().delete()
        for link in task.links.all():
            link_revoke(link)
        task.readers.clear()
