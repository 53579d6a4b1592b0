"""The path of a message, from the input guard to its answer or a hand-over."""

from dataclasses import dataclass
from datetime import timedelta
from functools import cache, cached_property, partial

from agents.desk.calls import Answer, Call
from agents.desk.profile import facts_in, only_states_facts
from agents.desk.routing import ON_EVIDENCE, WHICH_PRODUCT, errand_in, products_in, route
from agents.desk.screening import concerns_safety, refusal_of
from agents.desk.toolbox import Reach, perform
from agents.levers import applying
from agents.llm import Image, ModelError
from insight.desk.access import still_open_to
from insight.desk.advising import advice_on
from insight.desk.choosing import studies_meant, studies_named
from insight.desk.dossiers import dossier_of
from insight.desk.errands import photo_for, status_for
from insight.desk.handing import hand_over, learned_reply
from insight.desk.ledgers import may_use_models
from insight.desk.models import Cause, Stage, Turn
from insight.desk.remembering import fact_remember, profile_of, turn_remember
from insight.desk.telling import Told, cited_in, for_role
from insight.levers.packs import levers_for
from tools.language import Label, Language
from tools.report.sentences import Slot, say

CONVERSATION, MOST_TURNS = timedelta(hours=2), 6
SHORT = 60  # bytes: a reply to a question, or a bare request for a person
MOST_PRODUCTS = 6
WHICH_STUDY = Call(tool="clarify", name="study")
WORDED_BY_A_MODEL = (*ON_EVIDENCE, "persona", "report", "decline")
HANDED = say("I have passed this to a researcher. Their reply will appear here.")
CROWDED = say("Many of your questions already wait for a researcher, so this one was not passed on.")


@dataclass
class Answering:
    turn: Turn
    language: Language
    product: str = ""  # chosen after the desk asked which
    photo: Image | None = None

    def __post_init__(self) -> None:
        self.reach = Reach(None, partial(status_for, self.turn), cache(partial(photo_for, self.turn, self.photo)))
        self.handing: Cause | None = None

    def run(self) -> None:
        turn = self.turn
        with applying(levers_for(turn.task_id or "")):
            answer = for_role(self._answer(), turn.user, profile_of(turn.user).get("length"))
        turn.cited = cited_in(answer, self.reach.study) if answer.cited else []
        turn.stored_answer = answer.model_dump_json()
        if self.handing:
            answer.lines = [*(answer.lines if self.handing != Cause.ASKED else []), self._hand_over(self.handing)]
        turn.stored_answer, turn.stage = answer.model_dump_json(), Stage.DONE
        turn.save(update_fields=["task", "question", "stored_call", "stored_answer", "cited", "learned", "stage"])
        self._remember(answer)

    @cached_property
    def earlier(self) -> list[Turn]:
        """The conversation so far, oldest first."""
        turn = self.turn
        own = still_open_to(turn.user, Turn.objects).filter(pk__lt=turn.pk, created__gt=turn.created - CONVERSATION)
        return list((own.filter(task=turn.task) if turn.task else own).select_related("task").reverse()[:MOST_TURNS])[
            ::-1
        ]

    def _answer(self) -> Answer:
        turn = self.turn
        if refusal := refusal_of(turn.question):
            return Answer(lines=[refusal], answered=False)
        for key, value in facts_in(turn.question).items():
            fact_remember(turn.user, key, value)
        last = self.earlier[-1] if self.earlier else None
        if last and last.call and last.call.tool == "clarify" and len(turn.question.encode()) < SHORT:
            self._take_up(last)
        if only_states_facts(turn.question):
            return Answer(lines=[say("I will remember that.")])
        call = Call(tool="photo") if self.photo else errand_in(turn.question)
        if call and call.tool in ("person", "feedback") and not turn.task and last:
            turn.task = last.task
        if not turn.task and (not call or call.tool == "feedback"):
            if len(studies := studies_meant(turn.user, turn.question, last.task if last else None)) > 1:
                turn.stored_call = WHICH_STUDY.model_dump()
                return Answer(lines=[say("Which study do you mean?")], answered=False, studies=[t.pk for t in studies])
            turn.task = next(iter(studies), None)
        return self._of(call)

    def _take_up(self, unclear: Turn) -> None:
        """If this message says what the desk asked, the earlier question is asked again."""
        turn = self.turn
        if unclear.call == WHICH_STUDY and len(studies := studies_named(turn.user, turn.question)) == 1:
            turn.task, turn.question = studies[0], unclear.question
        elif (dossier := dossier_of(unclear.task)) and (products := products_in(turn.question, dossier)):
            turn.task, turn.question, self.product = unclear.task, unclear.question, products[0]

    def _of(self, errand: Call | None) -> Answer:
        turn = self.turn
        if not errand or errand.tool == "feedback":
            self.reach = Reach(dossier_of(turn.task), self.reach.status, self.reach.photo)
        call = errand or self._routed()
        turn.stored_call = call.model_dump()
        if call.tool == "person":
            self.handing = Cause.ASKED
            return Answer(lines=[], answered=False)
        if call == WHICH_PRODUCT:
            return self._which_product()
        draft = perform(call, self.reach)
        if draft.offer and draft.offer.tool == "new_study" and not turn.user.starts_tasks:
            return Answer(lines=[say("Your role reads reports but does not start studies.")], answered=False)
        turn.learned = None if draft.offer else learned_reply(turn.user, turn.task, turn.question, call)
        if turn.learned:
            return draft.model_copy(update={"lines": [Label.verbatim(turn.learned.reply)], "answered": True})
        self.handing = Cause.SAFETY if concerns_safety(turn.question) and call.tool != "manual" else None
        worded = self.reach.dossier and call.tool in WORDED_BY_A_MODEL and may_use_models(turn.task)
        return self._advised(call, draft) if worded else draft

    def _routed(self) -> Call:
        if not (dossier := self.reach.dossier):
            return Call(tool="status") if self.turn.task else Call(tool="count")
        calls = [each.call for each in self.earlier if each.task == self.turn.task and each.call]
        own = dossier.products_called(profile_of(self.turn.user).get("product", ""))
        return route(self.turn.question, dossier, calls[-1] if calls else None, self.product, own)

    def _which_product(self) -> Answer:
        draft = self.reach.study.draft
        choices = {tag: draft.label(tag) for tag in self.reach.study.tags("product")[:MOST_PRODUCTS]}
        return Answer(
            lines=[say("Which product do you mean? Choose one, or give its ASIN.")], answered=False, choices=choices
        )

    def _advised(self, call: Call, draft: Answer) -> Answer:
        """Whatever fails, the tool's own result stands."""
        earlier = [each for each in self.earlier if each.task == self.turn.task]
        try:
            advice = advice_on(self.turn, self.reach, call, draft, earlier, self.language)
        except ModelError as error:
            note = say("No language model worded this: {cause}.", cause=error.cause)
            return draft.model_copy(update={"notes": [*draft.notes, note]})
        if not advice.answer:
            self.handing = self.handing or Cause.FAILED
        elif advice.calls:
            self.turn.stored_call = advice.calls[0].model_dump()
        return advice.answer or draft

    def _hand_over(self, cause: Cause) -> Slot:
        """A bare "get me a person" is about the question before it."""
        asked = [each for each in self.earlier if each.call and each.call.tool not in ("person", "clarify")]
        bare = cause == Cause.ASKED and len(self.turn.question.encode()) < SHORT
        about = asked[-1] if bare and asked and asked[-1].task == self.turn.task else self.turn
        told = Told(about, self.language)
        suggested = " ".join(told.wording.text(line) for line in told.answer.lines if line not in (HANDED, CROWDED))
        return HANDED if hand_over(self.turn, cause, about=about, suggested=suggested) else CROWDED

    def _remember(self, answer: Answer) -> None:
        if (call := self.turn.call) and call.tool in WORDED_BY_A_MODEL:
            settled = answer.answered and not self.handing
            said = Told(self.turn, self.language).wording.text(answer.lines[0]) if settled else None
            turn_remember(self.turn, about=self.turn.question if call.tool == "decline" else str(call), said=said)
