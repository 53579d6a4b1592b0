"""The path of a message, from the input guard to its answer or a hand-over."""

from dataclasses import dataclass
from functools import cache, cached_property, partial

from agents.desk.calls import Answer, Call
from agents.desk.dossier import Dossier
from agents.desk.profile import facts_in, only_states_facts
from agents.desk.routing import DECLINE, ON_EVIDENCE, WHICH_PRODUCT, errand_in, products_in, route
from agents.desk.screening import concerns_safety, refusal_of
from agents.desk.toolbox import NO_STUDY, Reach, perform
from agents.levers import applying
from agents.llm import Image, ModelError
from insight.desk.advising import advice_on
from insight.desk.choosing import studies_meant, studies_named
from insight.desk.conversation import conversation_of
from insight.desk.dossiers import dossier_of
from insight.desk.errands import photo_for, status_for
from insight.desk.handing import hand_over, learned_reply
from insight.desk.ledgers import may_use_models
from insight.desk.models import Cause, Stage, Turn
from insight.desk.remembering import fact_remember, profile_of, turn_remember
from insight.desk.telling import Told, cited_in, for_role
from insight.levers.packs import levers_for
from tools.language import Label
from tools.report.sentences import Slot, say

MOST_PRODUCTS = 6
WHICH_STUDY = Call(tool="clarify", name="study")
ON_A_STUDY = (*ON_EVIDENCE, "persona", "report", "decline")  # a model words these, and the desk remembers them
HANDED = say("I have passed this to a researcher. Their reply will appear here.")
CROWDED = say("Many of your questions already wait for a researcher, so this one was not passed on.")


@dataclass
class Answering:
    turn: Turn
    product: str = ""  # chosen after the desk asked which
    photo: Image | None = None
    handing: Cause | None = None  # why a researcher must see it

    def __post_init__(self) -> None:
        self.conversation = conversation_of(self.turn)

    def run(self) -> None:
        turn = self.turn
        with applying(levers_for(turn.task_id or "")):
            answer = for_role(self._answer(), turn.user, profile_of(turn.user).get("length"))
        if not Turn.objects.filter(pk=turn.pk).exists():  # deleted meanwhile, by its user or with its study
            turn.prompts_forget()
            return
        turn.cited = cited_in(answer, self.reach.study) if answer.cited else []
        turn.stored_answer = answer.model_dump_json()
        self._remember(answer)
        if self.handing:
            answer.lines = [*answer.lines, self._hand_over(self.handing)]
        turn.stored_answer, turn.stage = answer.model_dump_json(), Stage.DONE
        turn.save(force_update=True)

    @cached_property
    def dossier(self) -> Dossier | None:
        """Once the study is settled. An errand does without, since loading the evidence takes time."""
        return dossier_of(self.turn.task)

    @cached_property
    def reach(self) -> Reach:
        photo = cache(partial(photo_for, self.turn, self.photo))
        needs_study = (call := self.turn.call) and call.tool in (*ON_A_STUDY, "feedback")
        return Reach(self.dossier if needs_study else None, partial(status_for, self.turn), photo)

    def _answer(self) -> Answer:
        turn = self.turn
        if refusal := refusal_of(turn.question):
            return Answer(lines=[refusal], answered=False)
        for key, value in facts_in(turn.question).items():
            fact_remember(turn.user, key, value)
        if unclear := self.conversation.replied_to():
            self._take_up(unclear)
        if only_states_facts(turn.question):
            return Answer(lines=[say("I will remember that.")])
        errand = Call(tool="photo") if self.photo else errand_in(turn.question)
        if choices := self._settle_study(errand):
            turn.stored_call = WHICH_STUDY.model_dump()
            return Answer(lines=[say("Which study do you mean?")], answered=False, studies=choices)
        turn.stored_call = (call := errand or self._routed()).model_dump()
        return self._for_the_role(self._answer_to(call))

    def _take_up(self, unclear: Turn) -> None:
        """If this message says what the desk asked, the earlier question is asked again."""
        turn = self.turn
        if unclear.call == WHICH_STUDY and len(studies := studies_named(turn.user, turn.question)) == 1:
            turn.task = studies[0]
        elif (dossier := dossier_of(unclear.task)) and (products := products_in(turn.question, dossier)):
            turn.task, self.product = unclear.task, products[0]
        else:
            return
        turn.question, turn.language = unclear.question, unclear.language

    def _settle_study(self, errand: Call | None) -> list[str]:
        """Gives the turn its study, or else returns those to choose from."""
        turn, last = self.turn, self.conversation.last_study
        if not turn.task and errand and errand.tool in ("person", "feedback"):
            turn.task = last
        if turn.task or (errand and errand.tool != "feedback"):
            return []
        if len(studies := studies_meant(turn.user, turn.question, last)) > 1:
            return [task.pk for task in studies]
        turn.task = next(iter(studies), None)
        return []

    def _routed(self) -> Call:
        if not (dossier := self.dossier):
            return DECLINE
        own = dossier.products_called(profile_of(self.turn.user).get("product", ""))
        known = (*dossier.tags("product"), *(f"brand:{name}" for name in dossier.brands)) if self.product else ()
        chosen = self.product if self.product in known else ""
        call = route(self.turn.question, dossier, self.conversation.last_call(), chosen, own)
        return DECLINE if call == WHICH_PRODUCT and not dossier.tags("product") else call

    def _answer_to(self, call: Call) -> Answer:
        turn = self.turn
        if call.tool == "person":
            self.handing = Cause.ASKED
            return Answer(lines=[], answered=False)
        if call == WHICH_PRODUCT and self.dossier:
            return _which_product(self.dossier)
        draft = self._performed(call)
        turn.learned = None if draft.offer else learned_reply(turn.user, turn.task, turn.question, call)
        if turn.learned:
            return draft.model_copy(update={"lines": [Label.verbatim(turn.learned.reply)], "answered": True})
        if concerns_safety(turn.question) and call.tool != "manual":
            self.handing = Cause.SAFETY
        worded = call.tool in ON_A_STUDY and self.dossier and may_use_models(turn.task)
        return self._advised(call, draft) if worded else draft

    def _performed(self, call: Call) -> Answer:
        """A study with no report yet answers nothing, but shows where it stands."""
        if call.tool in ON_A_STUDY and not self.dossier:
            return Answer(lines=[NO_STUDY], answered=False, studies=[*filter(None, [self.turn.task_id])])
        return perform(call, self.reach)

    def _advised(self, call: Call, draft: Answer) -> Answer:
        """Whatever fails, the tool's own result stands."""
        try:
            advice = advice_on(self.turn, self.reach, call, draft, self.conversation.on_this_study())
        except ModelError as error:
            note = say("No language model worded this: {cause}.", cause=error.cause)
            return draft.model_copy(update={"notes": [*draft.notes, note]})
        if not advice.answer:
            self.handing = self.handing or Cause.FAILED
        elif advice.calls:
            self.turn.stored_call = advice.calls[0].model_dump()
        return advice.answer or draft

    def _for_the_role(self, answer: Answer) -> Answer:
        if answer.offer and answer.offer.tool == "new_study" and not self.turn.user.starts_tasks:
            return Answer(lines=[say("Your role reads reports but does not start studies.")], answered=False)
        return answer

    def _hand_over(self, cause: Cause) -> Slot:
        about = self.conversation.for_a_person() if cause == Cause.ASKED else self.turn
        told = Told(about, self.turn.spoken)
        suggested = " ".join(told.wording.text(line) for line in told.answer.lines if line not in (HANDED, CROWDED))
        return HANDED if hand_over(self.turn, cause, about=about, suggested=suggested) else CROWDED

    def _remember(self, answer: Answer) -> None:
        turn = self.turn
        if (call := turn.call) and call.tool in ON_A_STUDY:
            settled = answer.answered and not self.handing
            said = Told(turn, turn.spoken).wording.text(answer.lines[0]) if settled else None
            turn_remember(turn, about=turn.question if call.tool == "decline" else str(call), said=said)


def _which_product(dossier: Dossier) -> Answer:
    choices = {tag: dossier.draft.label(tag) for tag in dossier.tags("product")[:MOST_PRODUCTS]}
    line = say("Which product do you mean? Choose one, or give its ASIN.")
    return Answer(lines=[line], answered=False, choices=choices)
