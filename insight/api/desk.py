"""The Ask desk."""

from django.http import HttpRequest
from django.utils.translation import gettext as _
from ninja import Router
from pydantic import Field

from insight.accounts.permissions import task_named, user_of
from insight.api.errors import ApiError
from insight.api.schemas import FAILURES, Strict
from insight.desk.choosing import default_study
from insight.desk.results import Result, result_of
from insight.desk.services import LONGEST_MESSAGE, TooFastError, desk_ask

router = Router(tags=["Ask"])


class Question(Strict):
    question: str = Field(max_length=LONGEST_MESSAGE, examples=["What do people complain about most?"])
    study: str | None = Field(None, max_length=12, description="By default the one that it names, or else the latest.")


@router.post("/ask", response={200: Result} | FAILURES)
def ask(request: HttpRequest, asked: Question) -> Result:
    """Answers from a study's evidence. With a language model, it can take a minute."""
    user = user_of(request)
    task = task_named(request, asked.study, "read") if asked.study else default_study(user, asked.question)
    try:
        return result_of(desk_ask(user, asked.question, task=task))
    except TooFastError as error:
        wait = {"Retry-After": str(error.seconds)}
        raise ApiError(429, "rate_limit", str(error), _("Wait for the seconds in Retry-After."), wait) from error
