"""The texts behind one of an answer's figures."""

from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render

from insight.desk.dossiers import dossier_of
from insight.desk.telling import Told
from insight.desk.views.asking import turn_named
from insight.language import page_language
from insight.reports import explorer
from insight.reports.views.evidence import TEXTS_A_PAGE


def fact_page(request: HttpRequest, turn_id: int, fact_id: str) -> HttpResponse:
    told = Told(turn_named(request, turn_id), page_language())
    if not (fact := told.answer.facts.get(fact_id)) or not (dossier := dossier_of(told.turn.task)):
        raise Http404
    selection, figures = fact.measure.of & fact.measure.among, told.wording.figures
    page = Paginator(dossier.draft.corpus.matching(selection), TEXTS_A_PAGE).get_page(request.GET.get("page"))
    items = [explorer.shown(record, selection, {}) for record in page]
    context = {"turn": told.turn, "value": figures.value(fact), "basis": figures.basis(fact), "page": page}
    return render(request, "desk/fact.html", context | {"items": items})
