"""The local router: from a question to one call, by patterns, the study's own names and the encoder."""

from collections.abc import Sequence

from agents.desk.calls import Call, Side
from agents.desk.dossier import SIGNS, Dossier
from agents.desk.passages import manual_page_for
from agents.desk.subjects import subjects_in
from agents.desk.understanding import Question
from agents.desk.words import captured, first_of, heard, says
from tools.facts.tags import family_of

DECLINE = Call(tool="decline")
WHICH_PRODUCT = Call(tool="clarify", name="product")
ON_EVIDENCE = ("count", "compare", "rank", "quotes", "trend")
OF_THE_WHOLE = ("verdict", "logic", "golden")  # their words, such as "worth", also name aspects
PLEASED = {"stars:high", "stars:4", "stars:5"}
PRODUCTS, SOURCES = ("product", "brand"), ("kind", "platform")
KINDRED = (SIGNS, SOURCES, (*PRODUCTS, "word"))  # a word can be a brand that only the texts name


def errand_in(question: str) -> Call | None:
    """What can be told without reading a study."""
    text = heard(question)
    if says(text, "greeting"):
        return Call(tool="manual", name="desk")
    if page := manual_page_for(question, asked_how=says(text, "manual")):
        return Call(tool="manual", name=page)
    if not (errand := first_of("errands", text)):
        return None
    tool, match = errand
    return Call(tool=tool, name=question if tool == "feedback" else captured(match))


def route(
    question: str, dossier: Dossier, earlier: Call | None = None, chosen: str = "", own: Sequence[str] = ()
) -> Call:
    """`earlier` is the conversation's last call, `chosen` a product that the user picked, and `own` their own."""
    if errand := errand_in(question):
        return errand
    if says(text := heard(question), "beyond"):
        return Call(tool="decline", name="beyond")
    if says(text, "uncounted"):
        return DECLINE
    if earlier and earlier.tool in ON_EVIDENCE and says(text, "more"):
        return Call(tool="quotes", topic=earlier.topic, side=earlier.side, among=earlier.among)
    asked = Question(text, dossier)
    if (products := _products_meant(asked, earlier, own)) is not None:
        if len(products := [chosen] if chosen else products) != 1:
            return WHICH_PRODUCT
        asked.groups = list(dict.fromkeys([*products, *asked.groups]))
    return _of_the_report(asked) or _of_strangers(asked) or _followed_up(asked, earlier) or _of_the_evidence(asked)


def products_in(text: str, dossier: Dossier) -> list[str]:
    return [key for key in subjects_in(heard(text), dossier).groups if family_of(key) in PRODUCTS]


def _products_meant(asked: Question, earlier: Call | None, own: Sequence[str]) -> list[str] | None:
    """None where the question points to no product without naming it."""
    draft = asked.dossier.draft
    if asked.asks("own_product") and not first_of("parts", asked.rest):
        ours = [tag for tag, product in draft.basis.listings.items() if product.ours]
        return [*own] or ours or asked.dossier.products_called(draft.brief.own_asin or "")
    if asked.asks("that_product") and asked.asks("compare") and not asked.groups:
        return [key for key in (earlier.among if earlier else []) if family_of(key) in PRODUCTS]
    return None


def _of_the_report(asked: Question) -> Call | None:
    whole, part = first_of("parts", asked.text), first_of("parts", asked.rest)
    if whole and whole[0] in OF_THE_WHOLE and not asked.groups:
        return Call(tool="report", name=whole[0])
    general = {f"aspect:{name}" for name in asked.dossier.draft.too_general if part}  # "features" to add
    if set(asked.named) - general or asked.topic in ("safety", "return"):
        return None
    if asked.asks("persona") and not (asked.stated_side != "either" and (asked.groups or asked.asks("groups"))):
        own = (each.id for each in asked.dossier.report.personas if each.support.tags & set(asked.groups))
        return Call(tool="persona", name=next(own, ""))
    return Call(tool="report", name=part[0]) if part and not asked.groups else None


def _of_strangers(asked: Question) -> Call | None:
    """The tool then says which word the texts lack. Where some do hold it, the question is about those."""
    if asked.strangers:
        return Call(tool="decline", name=asked.strangers[0])
    people = dict.fromkeys([*asked.unknown_in("asker")[:1], *asked.unknown_in("rival")])
    asked.groups[:0] = [f"word:{words}" for words in people]
    subjects = [words for words in asked.unknown_in("subject") if f"word:{words}" not in asked.groups]
    if subjects and not asked.topic:
        asked.topic = f"word:{subjects[0]}"
        return None if asked.asks("speakers") or asked.asks("quotes") or asked.side != "either" else DECLINE
    return None


def _followed_up(asked: Question, earlier: Call | None) -> Call | None:
    """As in "and among parents?", which changes only what it names."""
    tool = next((name for name in ("quotes", "trend") if asked.asks(name)), None)
    bare = tool and not asked.topic and not asked.groups
    if not earlier or earlier.tool not in ON_EVIDENCE or not (asked.asks("follow_up") or bare):
        return None
    if asked.asks("groups") and (topic := asked.topic or earlier.topic):
        return Call(tool="rank", by="groups", topic=topic, side=earlier.side if asked.side == "either" else asked.side)
    if earlier.tool == "rank" and {"aspects": asked.topic, "groups": asked.groups}.get(earlier.by):
        tool = tool or "count"
    side = None if asked.side == "either" else asked.side
    changes = {"tool": tool, "topic": asked.topic, "side": side, "among": asked.groups[:4]}
    given = {name: value for name, value in changes.items() if value}
    return earlier.model_copy(update=given) if given else None


def _of_the_evidence(asked: Question) -> Call:
    return _of_several(asked) or _of_one(asked)


def _of_several(asked: Question) -> Call | None:
    """Products, groups or aspects that are set against each other."""
    topic, side, groups = asked.topic, asked.side, asked.groups[:4]
    if asked.asks("products") and not any(family_of(key) == "product" for key in groups):
        return Call(tool="rank", by="products", topic=topic, among=groups)
    if asked.asks("groups") and topic and not groups:
        return Call(tool="rank", by="groups", topic=topic, side=side)
    if asked.asks("besides") and asked.aspects:
        return _ranking(asked, besides=asked.aspects[:8])
    if (
        topic == "return"
        and (asked.asks("why") or asked.aspects)
        and not (asked.asks("quotes") or asked.asks("how_many"))
    ):
        return Call(tool="rank", side="complaint", among=["has:return", *groups[:3]])
    rivals = sum(family_of(key) in PRODUCTS for key in groups) > 1  # no text is of both
    if (rivals or asked.asks("compare")) and groups and (len(groups) > 1 or not asked.asks("trend")):
        return _comparison(asked)
    several = asked.asks("compare") or (asked.asks("both") and not asked.asks("quotes"))
    if several and len(asked.aspects) > 1 and not asked.asks("trend"):
        return _ranking(asked, only=asked.aspects[:8])
    return None


def _of_one(asked: Question) -> Call:
    topic, side, groups = asked.topic, asked.side, asked.groups[:4]
    counted = any(map(asked.asks, ("how_many", "trend", "quotes")))
    if not topic and groups and family_of(groups[0]) in SIGNS and side == "either" and counted:
        topic, groups = groups[0], groups[1:]  # as in "how many take it travelling?"
    if asked.asks("trend"):
        whole = Call(tool="report", name="trends") if side != "either" and not topic else None
        return whole or Call(tool="trend", topic=topic, side=side, among=[g for g in groups if "year:" not in g])
    if asked.asks("quotes"):
        return Call(tool="quotes", topic=topic, side=side, among=groups)
    if topic or (groups and counted and side == "either"):
        return Call(tool="count", topic=topic, side=side, among=groups)
    return _of_no_topic(asked)


def _of_no_topic(asked: Question) -> Call:
    of_a_group = asked.groups and (asked.asks("speakers") or asked.asks("why"))
    if asked.side != "either" or of_a_group or (asked.asks("speakers") and asked.asks("most")):
        return _ranking(asked)
    if asked.groups and not asked.unknown:
        return _comparison(asked)
    return Call(tool="report", name="summary") if asked.asks("speakers") and not asked.unknown else DECLINE


def _ranking(asked: Question, only: Sequence[str] = (), besides: Sequence[str] = ()) -> Call:
    pleased = asked.side == "praise" or (asked.side == "either" and not PLEASED.isdisjoint(asked.groups))
    side: Side = "praise" if pleased else "complaint"
    return Call(tool="rank", side=side, among=asked.groups[:4], only=[*only], besides=[*besides])


def _comparison(asked: Question) -> Call:
    """Two groups of one kind are the two sides, and others narrow both. Posts stand against reviews."""
    first, *others = asked.groups[:4]
    kin = next((kinds for kinds in KINDRED if family_of(first) in kinds), [family_of(first)])
    against = [key for key in others if family_of(key) in kin][:1] or ["kind:review"] * (kin == SOURCES)
    among = [first, *(key for key in others if key not in against)]
    return Call(tool="compare", topic=asked.topic, side=asked.side, among=among, against=against)
