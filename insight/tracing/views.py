from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from insight.accounts.permissions import task_named


def trace(request: HttpRequest, task_id: str) -> HttpResponse:
    return render(request, "base.html", {"task": task_named(request, task_id, "act")})
