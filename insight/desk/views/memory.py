"""A user sees and deletes what the desk remembers."""

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _

from insight.accounts.permissions import user_of
from insight.desk.models import Kind
from insight.desk.remembering import forget_all, memories_of, strength

ROWS_A_PAGE = 50
FACTS = {"product": _("Your product"), "category": _("Your category"), "length": _("Length of answers")}


def memory_page(request: HttpRequest) -> HttpResponse:
    user = user_of(request)
    if request.method == "POST":
        if "everything" in request.POST:
            forget_all(user)
        elif (key := request.POST.get("forget", "")).isdecimal() and len(key) < 18:
            user.memories.filter(pk=int(key)).delete()
        return redirect("desk:memory")
    memories = memories_of(user).select_related("task").defer("vector")
    profile = [(memory, FACTS[memory.key]) for memory in memories.filter(kind=Kind.PROFILE)]
    page = Paginator(memories.exclude(kind=Kind.PROFILE).order_by("-used"), ROWS_A_PAGE).get_page(
        request.GET.get("page")
    )
    rows = [(memory, strength(memory)) for memory in page]
    return render(request, "desk/memory.html", {"profile": profile, "page": page, "rows": rows})
