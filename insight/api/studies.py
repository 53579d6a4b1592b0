"""Starting, following and steering studies."""

from dataclasses import asdict
from typing import Annotated

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest
from django.utils.translation import gettext as _
from ninja import File, Form, Header, Query, Router, Status, UploadedFile
from ninja.errors import ValidationError

from insight.accounts.permissions import task_named, tasks_for, user_of
from insight.accounts.quotas import spend_of, studies_of
from insight.api import schemas
from insight.api.describing import detail, summary
from insight.api.errors import ApiError
from insight.api.schemas import FAILURES, Page, Study, StudyDetail, StudyId
from insight.api.submitting import Order, study_submit, uploaded
from insight.security.deleting.services import task_delete
from insight.studies import gates
from insight.studies.models import Content
from insight.studies.services import study_add_files, study_set_budget
from insight.tracing.spans import costs_of
from insight.workflow.models import CANCELLED, Task
from insight.workflow.services import task_cancel, task_resume
from tools.errors import InsightError

router = Router(tags=["Studies"])
DETAIL = {200: StudyDetail} | FAILURES
FILES = {"reviews": Content.REVIEWS, "posts": Content.POSTS, "products": Content.PRODUCTS}
Files = Annotated[list[UploadedFile], File()]
Key = Annotated[str | None, Header(alias="Idempotency-Key", pattern=r"^[!-~]{1,200}$")]


@router.get("/me", response={200: schemas.Caller} | FAILURES)
def read_caller(request: HttpRequest) -> schemas.Caller:
    """Whose token this is, and what is left of their quotas."""
    user = user_of(request)
    studies, yuan = (schemas.Quota(**asdict(quota(user))) for quota in (studies_of, spend_of))
    return schemas.Caller(username=user.username, role=user.role, studies=studies, yuan=yuan)


@router.get("/studies", response={200: Page[Study]} | FAILURES, url_name="studies")
def list_studies(request: HttpRequest, filters: Query[schemas.StudyFilters]) -> Page[Study]:
    """Those that you may read, newest first."""
    exact = filters.model_dump(include={"state", "waiting"}, exclude_none=True)
    found = tasks_for(user_of(request), "read").filter(workflow_name="study", title__icontains=filters.q, **exact)
    tasks = list(found.select_related("owner").order_by("-created", "pk")[filters.part])
    costs = costs_of([task.pk for task in tasks])
    return Page[Study](count=found.count(), items=[summary(request, task, costs.get(task.pk, 0)) for task in tasks])


@router.post("/studies", response={201: StudyDetail} | DETAIL, url_name="studies")
def create_study(
    request: HttpRequest,
    asked: Form[schemas.NewStudy],
    reviews: Files = [],  # noqa: B006
    posts: Files = [],  # noqa: B006
    products: Files = [],  # noqa: B006
    photo: Annotated[UploadedFile | None, File()] = None,
    key: Key = None,
) -> Status[StudyDetail]:
    """A form, so that it can carry files. Repeated under one `Idempotency-Key`, it gives that study with 200."""
    if not user_of(request).starts_tasks:
        raise PermissionDenied
    _refuse_others(request, fields=set(schemas.NewStudy.model_fields), files={*FILES, "photo"})
    order = Order(asked, dict(zip(FILES.values(), (reviews, posts, products), strict=True)), photo)
    task, started = study_submit(order, user=user_of(request), key=key)
    return Status(201 if started else 200, detail(request, task))


@router.get("/studies/{study_id}", response=DETAIL)
def read_study(request: HttpRequest, study_id: StudyId) -> StudyDetail:
    """To follow a study, ask every second or two until it is `resting`."""
    return detail(request, task_named(request, study_id, "read"))


@router.delete("/studies/{study_id}", response={204: None} | FAILURES, url_name="read_study")
def delete_study(request: HttpRequest, study_id: StudyId) -> Status[None]:
    """For good, with its files, evidence, report and trace. A running study is stopped. No quota is handed back."""
    task_delete(task_named(request, study_id, "act").pk, user=user_of(request))
    return Status(204, None)


@router.get("/studies/{study_id}/gate", response={200: schemas.OpenGate} | FAILURES, url_name="gate")
def read_gate(request: HttpRequest, study_id: StudyId) -> schemas.OpenGate:
    """What the open gate proposes."""
    if not (shown := gates.proposal(task_named(request, study_id, "act"))):
        raise ApiError(409, "conflict", _("The study is not at a gate."), _("Follow it until it has a `gate`."))
    return schemas.OpenGate.model_validate(shown)


@router.post("/studies/{study_id}/gate", response=DETAIL, url_name="gate")
def decide_gate(request: HttpRequest, study_id: StudyId, decision: schemas.NewDecision) -> StudyDetail:
    """Of two decisions on one `step_id`, the first counts and the second gets 409."""
    task = task_named(request, study_id, "act")
    gates.decide(task, user=user_of(request), **dict(decision))
    return detail(request, task)


@router.post("/studies/{study_id}/files", response=DETAIL)
def add_files(
    request: HttpRequest,
    study_id: StudyId,
    reviews: Files = [],  # noqa: B006
    posts: Files = [],  # noqa: B006
    products: Files = [],  # noqa: B006
) -> StudyDetail:
    """The study starts again with them. Its choices and its paid replies stay."""
    task, user = task_named(request, study_id, "act"), user_of(request)
    _refuse_others(request, fields=set(), files=set(FILES))
    _refuse_ended(task)
    with uploaded(dict(zip(FILES.values(), (reviews, posts, products), strict=True)), user, {}) as uploads:
        if not uploads:
            raise InsightError(_("Choose at least one file."))
        study_add_files(task, uploads, user=user)
    return detail(request, task)


@router.post("/studies/{study_id}/resume", response=DETAIL)
def resume_study(request: HttpRequest, study_id: StudyId, given: schemas.Resumption) -> StudyDetail:
    """An escalated study goes on from its last checkpoint."""
    task = task_named(request, study_id, "act")
    _refuse_ended(task)
    if given.budget is not None:
        study_set_budget(task.pk, given.budget)
    task_resume(task.pk)
    return detail(request, task)


@router.post("/studies/{study_id}/cancel", response=DETAIL)
def cancel_study(request: HttpRequest, study_id: StudyId) -> StudyDetail:
    """It may be repeated."""
    if (task := task_named(request, study_id, "act")).state != CANCELLED:
        task_cancel(task.pk)
    return detail(request, task)


def _refuse_ended(task: Task) -> None:
    if task.ended:
        raise ApiError(409, "conflict", _("The study has ended."), _("Start a new one that `follows` it."))


def _refuse_others(request: HttpRequest, *, fields: set[str], files: set[str]) -> None:
    """The library would ignore a misspelt field, and with it a budget or a file."""
    faults = dict.fromkeys(request.POST.keys() - fields, _("No such text field"))
    faults |= dict.fromkeys(request.FILES.keys() - files, _("No such file field"))
    if faults:
        raise ValidationError([{"loc": ("form", name), "msg": cause} for name, cause in sorted(faults.items())])
