from collections.abc import Callable
from functools import wraps
from importlib.metadata import version
from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponseBase, HttpResponseNotAllowed
from django.urls import path, re_path
from django.utils.translation import gettext as _
from django.views.decorators.csrf import csrf_exempt
from django.views.generic import RedirectView
from ninja import NinjaAPI, Swagger
from ninja.errors import HttpError, ValidationError

from insight.api import desk, reports, studies
from insight.api.entrance import PersonalToken, StorableInput
from insight.api.errors import ApiError, answer

View = Callable[..., HttpResponseBase]


class Api(NinjaAPI):
    def get_openapi_operation_id(self, operation: Any) -> str:
        """Generated clients name their methods after it."""
        return str(operation.view_func.__name__)


api = Api(
    title="Consumer Insight",
    version=version("consumer-insight"),
    description="Create a token under Account in the dashboard, and send it as `Authorization: Bearer TOKEN`.",
    urls_namespace="api",
    auth=PersonalToken(),
    parser=StorableInput(),
    docs=Swagger({"validatorUrl": None}),  # the validator is an outside service
)
api.add_router("", studies.router)
api.add_router("", reports.router)
api.add_router("", desk.router)
for kind in (Exception, Http404, HttpError, ValidationError):
    api.add_exception_handler(kind, answer)


def elsewhere(request: HttpRequest) -> HttpResponseBase:
    return answer(request, Http404())


def _entered(view: View) -> View:
    """A token takes the place of the sign-in, and a wrong method is told in the shape of every other failure."""

    @wraps(view)
    def entered(request: HttpRequest, **parts: Any) -> HttpResponseBase:
        if isinstance(response := view(request, **parts), HttpResponseNotAllowed):
            allowed = response["Allow"]
            cause, remedy = _("This address does not take that method."), _("Use %(methods)s.") % {"methods": allowed}
            return answer(request, ApiError(405, "wrong_method", cause, remedy, {"Allow": allowed}))
        return response

    return login_not_required(csrf_exempt(entered))


app_name = "api"
urlpatterns: list[Any] = [
    path("", RedirectView.as_view(pattern_name="api:openapi-view"), name="home"),
    *api.urls[0],
    re_path("", elsewhere, name="elsewhere"),
]
for pattern in urlpatterns:
    pattern.callback = _entered(pattern.callback)
