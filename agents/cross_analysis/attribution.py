"""W3: who says it, in which scenario, and of which products."""

import math
from collections.abc import Callable

from pydantic import BaseModel

from agents.artifacts import Artifact
from agents.context import Context
from agents.edits import Signs
from agents.study import Study, complaint, opinion, praise
from tools.facts.basis import REVIEWS
from tools.facts.tags import value_of
from tools.report.facts import Selection, tagged

SEGMENT_FAMILIES = ("user:", "trait:", "place:", "purpose:")
EVERYONE = ("place:home", "purpose:everyday")
KINDRED = (
    "place:gym purpose:workouts purpose:running purpose:cycling purpose:yoga purpose:ball_sports user:athletes",
    "place:travel place:plane place:camper place:commute",
    "place:office purpose:calls purpose:meetings",
    "place:dorm place:school purpose:study user:students",
    "place:outdoors purpose:hiking purpose:fishing",
    "purpose:coffee purpose:tea",
    "purpose:cooking purpose:baking",
    "purpose:music purpose:podcasts",
    "purpose:photography purpose:filming",
    "purpose:parties purpose:going_out",
    "user:babies user:mothers purpose:feeding",
    "user:children user:teenagers",
    "user:older_people user:parents trait:weak_grip trait:mobility trait:eyesight",
)
MOST_SEGMENTS, MOST_ANCHORS, CANDIDATES = 3, 4, 20
FEWEST_MEMBERS, LEAST_SHARE = 5, 0.004
MERGE_OVERLAP, MERGE_LIFT = 0.2, 2.5
STANDS_OUT = 2.8  # standard errors, which allows for some twenty aspects
FEWEST_FOR_A_PRODUCT = 15
DROWNED = 3  # texts of praise for each complaint
LEADING = 3  # concerns, of which one that they mostly fault comes first


class Segment(BaseModel):
    """People who say that they use the product in one place, for one purpose, or with one constraint."""

    anchors: list[str]  # tags; a member has any of them
    companions: list[str]  # other such tags, which members have more often than the rest
    apart: list[str]  # aspects that they discuss more than the rest do
    concerns: list[str]  # aspects, by how much more they complain of them
    likes: list[str]
    excluded: list[str] = []  # tags; a member has none of them
    by_hand: bool = False  # a person chose the tags

    @property
    def signs(self) -> Signs:
        return Signs(include=self.anchors, exclude=self.excluded)

    @property
    def selection(self) -> Selection:
        return self.signs.selection


class Attribution(Artifact):
    segments: list[Segment]
    scenarios: list[str]  # tags
    products: list[str]  # tags of those with enough reviews to compare, the largest first


def attribute(context: Context) -> Attribution:
    study = Study(context)
    fewest, counts, tags = _fewest(study), sign_counts(study), _telling(study)
    groups = [group for group in _merged(study, tags) if study.corpus.voices(tagged(*group) & study.core) >= fewest]
    reviews = study.corpus.counts("product:", study.band("negative") & REVIEWS)
    return Attribution(
        segments=_distinct(study, [_segment(study, Signs(include=group), tags) for group in groups[:CANDIDATES]]),
        scenarios=[tag for tag in tags if tag.startswith(("place:", "purpose:")) and counts[tag] >= fewest][:6],
        products=[tag for tag, count in reviews.items() if count >= FEWEST_FOR_A_PRODUCT],
    )


def sign_counts(study: Study) -> dict[str, int]:
    return {tag: n for family in SEGMENT_FAMILIES for tag, n in study.corpus.counts(family, study.core).items()}


def segment_by_hand(study: Study, signs: Signs) -> Segment:
    return _segment(study, signs, _telling(study)).model_copy(update={"by_hand": True})


def outside(study: Study, *groups: Signs) -> Selection:
    """Everyone else. No selection can say "or has an excluded tag", so such a group's members are listed."""
    tags = [tag for signs in groups if not signs.exclude for tag in signs.include]
    listed = [study.corpus.matching(signs.selection & study.core) for signs in groups if signs.exclude]
    return study.core.without(*tags, *(f"id:{record.id}" for records in listed for record in records))


def mostly_faulted(study: Study, aspect: str, among: Selection) -> bool:
    return study.corpus.count(complaint(aspect) & among) >= study.corpus.count(praise(aspect) & among)


def _fewest(study: Study) -> int:
    return max(FEWEST_MEMBERS, round(LEAST_SHARE * study.corpus.count(study.core)))


def _telling(study: Study) -> list[str]:
    counts, fewest = sign_counts(study), _fewest(study)
    tags = [tag for tag in counts if counts[tag] >= fewest / 3 and not _says_nothing(study, tag)]
    return sorted(tags, key=lambda tag: -counts[tag])


def _says_nothing(study: Study, tag: str) -> bool:
    """Everyone uses things at home, and running shoes for running."""
    stems = {word[:5] for word in study.brief.category.lower().split()}
    return tag in EVERYONE or (not tag.startswith("trait:") and value_of(tag).split("_")[0][:5] in stems)


def _merged(study: Study, tags: list[str]) -> list[list[str]]:
    """Tags that mean one way of life, or that the same people use, make one segment."""
    groups: list[list[str]] = []
    for tag in tags:
        home = next((group for group in groups if len(group) < MOST_ANCHORS and goes_with(study, tag, group[0])), None)
        if home is None:
            groups.append([tag])
        else:
            home.append(tag)
    return groups


def goes_with(study: Study, tag: str, anchor: str) -> bool:
    if any({tag, anchor} <= set(kin.split()) for kin in KINDRED):
        return True
    both, own, anchored, everyone = (
        study.corpus.count(selection & study.core)
        for selection in (tagged(tag) & tagged(anchor), tagged(tag), tagged(anchor), study.core)
    )
    return both >= FEWEST_MEMBERS and both / own >= max(MERGE_OVERLAP, MERGE_LIFT * anchored / everyone)


def _segment(study: Study, signs: Signs, tags: list[str]) -> Segment:
    compare, own = _comparison(study, signs), signs.selection & study.core

    def favourites(side: Callable[[str], Selection], concreteness: Callable[[str], float]) -> list[str]:
        counts = {name: compare(side(name)) for name in study.shown() if name not in study.too_general}
        pull = {
            name: seen * ((seen + 3) / (expected + 3)) ** 1.5 * concreteness(name)
            for name, (seen, expected) in counts.items()
            if seen > 1
        }
        return sorted(pull, key=lambda name: -pull[name])

    def names_a_failure(aspect: str) -> float:
        """A complaint is surer where it says what went wrong, and where praise does not drown it."""
        named = tagged(*study.corpus.counts(f"issue:{aspect}/", own))
        liked, disliked = (study.corpus.count(side(aspect) & own) for side in (praise, complaint))
        return (0.15 + study.corpus.count(named & own) / disliked) * min(1, DROWNED * disliked / (liked + 1)) ** 2

    def standing_out(selections: dict[str, Selection]) -> list[str]:
        counts = {key: compare(selection) for key, selection in selections.items()}
        excess = {key: (seen - expected) / math.sqrt(expected + 1) for key, (seen, expected) in counts.items()}
        return [key for key in sorted(excess, key=lambda key: -excess[key]) if excess[key] >= STANDS_OUT][:3]

    concerns = favourites(complaint, names_a_failure)
    concerns[:LEADING] = sorted(concerns[:LEADING], key=lambda name: not mostly_faulted(study, name, own))
    return Segment(
        anchors=signs.include,
        excluded=signs.exclude,
        companions=standing_out({tag: tagged(tag) for tag in tags if tag not in signs.include}),
        apart=standing_out({name: opinion(name) for name in study.shown()}),
        concerns=concerns,
        likes=favourites(praise, lambda aspect: 1),
    )


def _comparison(study: Study, signs: Signs) -> Callable[[Selection], tuple[int, float]]:
    """Counts among members, seen and expected. People who describe themselves write more of everything."""
    members, rest = signs.selection & study.core, outside(study, signs)
    said, said_by_rest = (sum(study.corpus.counts("opinion:", group).values()) for group in (members, rest))
    scale = said / max(said_by_rest, 1)
    return lambda selection: (study.corpus.count(selection & members), study.corpus.count(selection & rest) * scale)


def _distinct(study: Study, segments: list[Segment]) -> list[Segment]:
    """The largest segments that differ from the rest of the buyers, and from each other."""

    def size(segment: Segment, *others: str) -> int:
        return study.corpus.count((tagged(*segment.anchors) & study.core).without(*others))

    chosen: list[Segment] = []
    for segment in sorted(segments, key=lambda segment: -size(segment) * (1 if segment.apart else 0.3)):
        taken = [tag for other in chosen for tag in other.anchors]
        if 2 * size(segment, *taken) > size(segment) and (segment.concerns or segment.likes):
            chosen.append(segment)
    return chosen[:MOST_SEGMENTS]
