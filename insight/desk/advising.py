"""With a language model: retrieval, the role's agent, and what its failures and corrections leave behind."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from typing import Any

from django.db import connection

from agents.desk.advisor import Advice, Advisor, Role
from agents.desk.calls import Answer, Call
from agents.desk.passages import passages_for
from agents.desk.relations import related
from agents.desk.toolbox import Reach
from agents.levers import applying
from agents.prompts import prompt
from agents.recalled import Lesson
from insight.desk.handing import TOPIC
from insight.desk.ledgers import ledger_of
from insight.desk.models import Stage, Turn
from insight.desk.remembering import profile_of, recalled
from insight.desk.telling import Told
from insight.levers.packs import levers_for
from insight.memory.definitions import definitions
from insight.memory.lessons import MOST_LESSONS, lesson_add, lessons_open_to, lessons_pinned
from insight.memory.vectors import nearest
from insight.quality.models import BadCase, Source
from insight.tracing.spans import span
from insight.workflow.gateway import gateway_of
from insight.workflow.models import Task
from insight.workflow.pins import pinned
from tools.analysis import embed
from tools.language import Language


def advice_on(turn: Turn, reach: Reach, call: Call, draft: Answer, earlier: list[Turn]) -> Advice:
    """Raises ModelError if no provider answers."""
    ledger, study, language = ledger_of(turn), turn.task, turn.spoken
    gateway = gateway_of(ledger, lambda done, total: None)
    assert gateway and study

    def tell(stage: str) -> None:
        Turn.objects.filter(pk=turn.pk).update(stage=stage)

    with applying(levers_for(ledger.pk)), span(ledger.pk, "agent", "Ask desk"):
        tell(Stage.RETRIEVING)
        conversation = [{"question": each.question, "answer": _said(each, language)} for each in earlier]
        briefing = {"question": turn.question, "conversation": conversation}
        with span(ledger.pk, "tool", "retrieval"):
            briefing |= _retrieved(turn, study, reach, call, draft)
        role: Role = "researcher" if turn.user.oversees else "pm" if turn.user.starts_tasks else "business_owner"
        advice = Advisor(gateway, reach, role, language, briefing, tell).advise(call, draft)
        _learn(turn, study, ledger, advice)
    return advice


def _said(turn: Turn, language: Language) -> str:
    """Without the other studies that it may have listed."""
    told = Told(turn, language)
    return " ".join(map(told.wording.text, told.answer.lines))


def _retrieved(turn: Turn, study: Task, reach: Reach, call: Call, draft: Answer) -> dict[str, Any]:
    user, question, dossier, profile = turn.user, turn.question, reach.study, profile_of(turn.user)
    own = dossier.products_called(profile.get("product", ""))
    searches: dict[str, Callable[[], object]] = {
        "passages": lambda: passages_for(question, turn.spoken, dossier, draft, definitions()),
        "memory": lambda: {"profile": profile, "earlier": [each.text for each in recalled(user, study, question)]},
        "related": lambda: related(dossier, [call.topic, *call.among, *call.against], own),
        "lessons": lambda: _lessons(turn, study),
    }
    with ThreadPoolExecutor(len(searches)) as threads:
        return dict(zip(searches, threads.map(_in_a_thread, searches.values()), strict=True))


def _lessons(turn: Turn, study: Task) -> list[Lesson]:
    """A lesson holds its study's words, so it goes to the same providers. The pin lets a deletion find this prompt."""
    rows = lessons_open_to(turn.user).filter(topic=TOPIC, task__pins__providers=study.pins["providers"])
    keys = [lesson.pk for _, lesson in nearest(rows, embed([turn.question])[0], MOST_LESSONS)]
    pinned(ledger := ledger_of(turn), f"lessons:{TOPIC}", lambda: keys)
    return lessons_pinned(ledger, TOPIC)


def _in_a_thread(search: Callable[[], object]) -> object:
    with closing(connection):
        return search()


def _learn(turn: Turn, study: Task, ledger: Task, advice: Advice) -> None:
    """Both hold the study's words, so they belong to it, and go with it."""
    objections = "\n".join(dict.fromkeys(advice.objections))
    if advice.answer and objections:
        lesson_add(study, topic=TOPIC, occasion=f"turn {turn.pk}", mistake=objections, correction=advice.text)
    elif objections:
        origin = {"trace_id": ledger.trace_id, "step": "desk", "prompt_version": str(prompt("desk"))}
        failure = {"code": "desk-answer", "reason": objections, "failed_output": advice.text}
        pack = {"calls": [*map(str, advice.calls)]}
        BadCase.objects.create(task=study, source=Source.FAILURE, pack=pack, **origin, **failure)
