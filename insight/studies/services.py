"""Starting a study and adding to it. Pages and commands share these."""

import re
from collections.abc import Sequence
from importlib.metadata import version
from typing import IO, Any

from django.conf import settings
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from agents.brief import Brief
from agents.desk.screening import masked
from agents.plan import Plan
from insight.accounts.models import User, locked_user
from insight.accounts.permissions import tasks_for
from insight.accounts.quotas import quota_check
from insight.levers.packs import levers_for
from insight.studies.live import can_collect
from insight.studies.models import Content, Upload
from insight.studies.photos import photo_save
from insight.studies.sources import configured_services
from insight.workflow.declaration import Verdict
from insight.workflow.engine import advance
from insight.workflow.gateway import model_pins
from insight.workflow.models import Task, locked, new_id
from insight.workflow.paying import expire_replies
from insight.workflow.services import gate_decide, open_gate, task_roll_back
from tools.analysis.models import REPOSITORY
from tools.errors import InsightError
from tools.keywords.idioms import PLATFORMS
from tools.marketplaces import marketplace_named

MAX_CATEGORY = 120
MAX_ASINS = 100
MAX_QUESTIONS, LONGEST_QUESTION = 5, 200


def brief_from(
    *, category: str, marketplace: str, asins: Sequence[str] = (), photo: IO[bytes] | None = None, **fields: Any
) -> Brief:
    """Checks what was asked for, and pins today's date and thresholds."""
    brief = Brief(
        category=" ".join("".join(c if c.isprintable() else " " for c in category).split()),
        marketplace=marketplace_named(marketplace).code,
        asins=[_asin(asin) for asin in asins],
        date=timezone.localdate(),
        thresholds=settings.THRESHOLDS,
        **fields,
    )
    brief.questions = [*dict.fromkeys(filter(None, (" ".join(masked(each).split()) for each in brief.questions)))]
    if len(brief.questions) > MAX_QUESTIONS or any(len(each) > LONGEST_QUESTION for each in brief.questions):
        message = _("Give at most %(most)d questions, each of at most %(longest)d characters.")
        raise InsightError(message % {"most": MAX_QUESTIONS, "longest": LONGEST_QUESTION})
    brief.own_asin = _asin(brief.own_asin) if brief.own_asin else None
    named = re.search(r"[^\W\d_]", brief.category) and len(brief.category) <= MAX_CATEGORY
    if not named and (brief.category or not photo):
        raise InsightError(_("Name the category in a few words, such as “hair dryer”."))
    if len(brief.asins) > MAX_ASINS:
        raise InsightError(_("Give at most %(count)d ASINs.") % {"count": MAX_ASINS})
    if unknown := sorted(set(brief.platforms) - set(PLATFORMS)):
        raise InsightError(f"Unknown platform {unknown[0]!r}. Choose from {', '.join(PLATFORMS)}.")
    if brief.since and brief.until and brief.since > brief.until:
        raise InsightError(_("The date window ends before it starts. Swap the two dates."))
    brief.photo = photo_save(photo) if photo else None
    return brief


def study_start(
    *,
    brief: Brief,
    owner: User,
    uploads: Sequence[Upload],
    automatic_gates: Sequence[str] = (),
    depth: str = "standard",
    use_models: bool = True,
    budget: float | None = None,
    recipients: Sequence[str] = (),
    follows: str | None = None,
    **notes: Any,
) -> Task:
    """With the depth "none" it collects nothing, whatever keys are set. `follows` is the study that it reruns."""
    if not owner.starts_tasks:
        raise InsightError(_("Your role reads reports but does not start studies."))
    if follows and not tasks_for(owner, "read").filter(pk=follows).exists():
        raise InsightError(_("The study to run again was not found. Choose one from your list."))
    notes |= {"budget": _budget(budget), "recipients": list(recipients), "follows": follows}
    services = [] if depth == "none" else configured_services()
    if all(upload.content == Content.PRODUCTS for upload in uploads) and not can_collect(services, brief):
        raise InsightError(
            _("There is nothing to study. Add a file of reviews or posts, or set keys for live sources.")
        )
    models = model_pins() if use_models else {}
    if brief.photo and not models:
        raise InsightError(_("Only a language model can read a photo. Set its key, or give just the category's name."))
    expire_replies()  # an installation that only ever runs commands has no sweeper
    levers = levers_for(task_id := new_id())
    brief = brief.model_copy(update={"thresholds": levers.over(brief.thresholds)})
    with locked_user(owner.pk) as current:
        if Upload.objects.filter(pk__in=[upload.pk for upload in uploads]).exclude(task=None).exists():
            raise InsightError(_("These files have already started a study. Find it in your list."))
        quota_check(current, pays=bool(services or models))
        task = Task.objects.create(
            id=task_id,
            workflow_name="study",
            title=brief.category or _("A product photo"),
            owner=owner,
            input={"brief": brief.model_dump(mode="json"), "services": services, "depth": depth, **notes},
            pins={
                "version": version("consumer-insight"),
                "encoder": REPOSITORY,
                "levers": levers.model_dump(),
                **models,
            },
            automatic_gates=list(automatic_gates),
        )
        task.uploads.add(*uploads)
    advance(task.pk)
    return task


def study_set_budget(task_id: str, budget: float | None) -> None:
    """None is the installation's."""
    with locked(task_id) as task:
        task.input["budget"] = _budget(budget)
        task.save(update_fields=["input"])


def study_add_files(task: Task, uploads: Sequence[Upload], *, user: User) -> None:
    """The study starts again with them. Its choices and its paid replies stay."""
    with transaction.atomic():
        task.uploads.add(*uploads)
        if (gate := open_gate(task)) and gate.name == "export_gate":
            asins = [entry.asin for entry in task.artifact(Plan).to_collect()]
            verdict = Verdict(approved=False, reason="Reviews were exported by hand.", changes={"asins": asins})
            gate_decide(task.pk, step_id=gate.pk, verdict=verdict, user=user)
        else:
            task_roll_back(task.pk, step="intake")


def study_remove_file(task: Task, upload_id: str) -> None:
    with transaction.atomic():
        task_roll_back(task.pk, step="intake")
        task.uploads.filter(pk=upload_id).update(task=None)


def _budget(yuan: float | None) -> float | None:
    most = settings.ENVIRONMENT.budget
    if yuan is not None and not 0 <= yuan <= most:
        message = _("A study's budget here is between ¥0 and ¥%(most)g. Give one in that range.")
        raise InsightError(message % {"most": most})
    return None if yuan is None else float(yuan)


def _asin(text: str) -> str:
    if not re.fullmatch(r"[A-Za-z0-9]{10}", asin := text.strip()):
        raise InsightError(_("“%(text)s” is not an ASIN, which has ten letters and digits.") % {"text": asin[:40]})
    return asin.upper()
