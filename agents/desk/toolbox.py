"""The desk's tools. None of them writes: the two that would are only offered, for the user to click."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from agents.desk import comparing, counting, reading
from agents.desk.calls import About, Answer, Call, CannotAnswerError, Comparison, Named, Nothing, Ranking
from agents.desk.dossier import Dossier
from agents.terms import plain
from tools.report.sentences import Figure, leaves, say
from tools.tool import Tool

NO_ANSWER = say("The evidence cannot answer that. It holds what people wrote about the product, and their ratings.")
NO_STUDY = say("That needs a study with a report, and there is none yet.")
BEYOND = say(
    "The evidence cannot answer that. Reviews and posts show no sales, margins, costs, patents, suppliers or "
    "forecasts, and not their writers' age or income."
)


def _unavailable() -> Answer:
    raise CannotAnswerError(NO_ANSWER)


@dataclass(frozen=True)
class Reach:
    """What the asker's permissions let the tools see."""

    dossier: Dossier | None = None
    status: Callable[[], Answer] = _unavailable
    photo: Callable[[], Answer] = _unavailable

    @property
    def study(self) -> Dossier:
        if not self.dossier:
            raise CannotAnswerError(NO_STUDY)
        return self.dossier


def _feedback(asked: Named, reach: Reach) -> Answer:
    line = say("I can send this to the researchers, as feedback on the report.")
    if not reach.dossier:
        raise CannotAnswerError(NO_STUDY)
    return Answer(lines=[line], offer=Call(tool="feedback", name=asked.name))


def _new_study(asked: Named, reach: Reach) -> Answer:
    try:
        category = plain(asked.name)
    except ValueError:
        category = ""
    line = say("I have drafted a study of “{category}”. Check the form, add files and start it.", category=category)
    blank = say("I can open the form for a new study. Name the category there.")
    return Answer(lines=[line if category else blank], offer=Call(tool="new_study", name=category))


def _declined(asked: Named, reach: Reach) -> Answer:
    unknown = say("The evidence cannot answer that: the study has next to nothing on “{name}”.", name=asked.name)
    raise CannotAnswerError({"": NO_ANSWER, "beyond": BEYOND}.get(asked.name, unknown))


def _on_evidence(run: Callable[[Any, Dossier], Answer]) -> Callable[[Any, Reach], Answer]:
    return lambda asked, reach: run(asked, reach.study)


NOISE = {"topic": "aspect:Noise level", "side": "complaint"}
BY_ID = "Takes only the ids that `topics` and `groups` list."
DECLARED: list[tuple[str, str, str, Any, Callable[[Any, Reach], Answer]]] = [
    (
        "count",
        "The share of texts on a topic, with its interval, the failures that they name, and quotes.",
        f"{BY_ID} With no topic, it gives the size of the group.",
        About.model_validate(NOISE),
        _on_evidence(counting.count),
    ),
    (
        "compare",
        "Whether one group or product differs from another, or from everyone else, with the gap's interval.",
        f"{BY_ID} With no topic, it compares ratings and every complaint. It shows no causes.",
        Comparison.model_validate(NOISE | {"among": ["user:children"]}),
        _on_evidence(comparing.compare),
    ),
    (
        "rank",
        "The commonest complaints or praise; or the products, or the groups of people, at each end of a topic.",
        "Five rows at most. A product or a group needs 15 texts.",
        Ranking(side="complaint"),
        _on_evidence(comparing.rank),
    ),
    (
        "quotes",
        "Typical quotes on a topic.",
        "Six at most.",
        About.model_validate(NOISE),
        _on_evidence(counting.quotes),
    ),
    (
        "trend",
        "Whether a topic's share, or the rating, changes over time.",
        "Needs 15 dated texts over half a year. It does not forecast.",
        About.model_validate(NOISE),
        _on_evidence(counting.trend),
    ),
    ("persona", "One persona by its id, or all of them.", "Only the report's.", Named(), _on_evidence(reading.persona)),
    (
        "report",
        f"Reads a part of the report: {', '.join(reading.PARTS)}, or a finding by its id.",
        "Its first lines only.",
        Named(name="verdict"),
        _on_evidence(reading.report),
    ),
    (
        "manual",
        "How to use this program, and what its terms mean.",
        "Takes the name of a page that `passages` lists.",
        Named(name="gates"),
        lambda asked, reach: reading.manual(asked),
    ),
    ("status", "Where the user's studies stand, and their cost.", "None.", Nothing(), lambda _, reach: reach.status()),
    (
        "photo",
        "Names the kind of product in the user's photo, and finds their studies of it.",
        "Needs a photo with the question. It does not tell one model from another.",
        Nothing(),
        lambda _, reach: reach.photo(),
    ),
    (
        "feedback",
        "Offers to send the user's words to the researchers, as feedback on the report.",
        "Nothing is sent until the user clicks.",
        Named(),
        _feedback,
    ),
    (
        "new_study",
        "Drafts a study of a category.",
        "Nothing starts until the user submits the form.",
        Named(name="electric kettle"),
        _new_study,
    ),
    ("decline", "Says that the evidence cannot answer.", "Leave `name` empty.", Named(), _declined),
]
TOOLS: dict[str, Tool[Any, Answer]] = {
    name: Tool(name, description, limits, type(example), (example,), run)
    for name, description, limits, example, run in DECLARED
}


def perform(call: Call, reach: Reach) -> Answer:
    tool = TOOLS[call.tool]
    try:
        answer = tool.run(tool.parameters.model_validate(call.model_dump()), reach)
    except CannotAnswerError as error:
        return error.answer
    if counting.THIN in answer.notes:  # a brief answer has no notes, and must not lose this one
        answer.notes.remove(counting.THIN)
        answer.lines.insert(2, counting.THIN)
    if dossier := reach.dossier:
        known = dossier.draft.ledger.facts | dossier.report.facts
        shown = list(leaves([answer.lines, answer.notes, answer.chart]))
        answer.facts = {leaf.fact: known[leaf.fact] for leaf in shown if isinstance(leaf, Figure)}
    return answer
