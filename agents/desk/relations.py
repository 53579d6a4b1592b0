"""What lies within two steps of a question's subjects: user, study, product, aspect and persona."""

from collections.abc import Iterator, Sequence

from agents.desk.dossier import Dossier
from agents.study import complaint
from tools.facts.tags import family_of, value_of

MOST = 3  # neighbours of each kind
Edge = tuple[str, str, str]


def related(dossier: Dossier, subjects: Sequence[str], own: Sequence[str]) -> list[Edge]:
    """`own` are the user's products."""
    first: list[Edge] = [("user", "reads", "study"), *(("user", "sells", product) for product in own)]
    first += [edge for subject in subjects for edge in _edges(dossier, subject)]
    return list(dict.fromkeys([*first, *(edge for *_, end in first for edge in _edges(dossier, end))]))


def _edges(dossier: Dossier, node: str) -> Iterator[Edge]:
    draft, personas = dossier.draft, {persona.id: persona.support for persona in dossier.report.personas}
    if node == "study":
        yield from ((node, "has the persona", key) for key in personas)
        yield from ((node, "should fix", f"aspect:{chain.signal.aspect}") for chain in draft.fixable[:MOST])
    elif family_of(node) == "aspect":
        complaints = complaint(value_of(node))
        yield from ((node, "draws complaints on", tag) for tag in draft.common("product:", complaints, MOST))
        yield from ((node, "troubles", key) for key in personas if node in _troubles(dossier, key))
    elif node in personas or node in draft.basis.listings:
        yield from ((node, "complains of", aspect) for aspect in _troubles(dossier, node))


def _troubles(dossier: Dossier, group: str) -> list[str]:
    counts = dossier.draft.corpus.counts("negative:", dossier.group([group]).selection)
    return [f"aspect:{value_of(tag)}" for tag in counts if value_of(tag) in dossier.draft.chains][:MOST]
