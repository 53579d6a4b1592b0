"""A text that a person corrected is coded as they said, however little the model learned from it."""

import numpy as np

from tools.analysis.codebook import POLARITIES, Codebook, Correction
from tools.analysis.corpus import Corpus
from tools.analysis.verdicts import Verdicts
from tools.records import Mention


def as_corrected(codebook: Codebook, corpus: Corpus, verdicts: Verdicts, coded: list[list[Mention]]) -> None:
    """Where corrections overlap, the later holds."""
    if not codebook.corrections:
        return
    reviews = {(x.title or "", x.text): at for at, x in enumerate(codebook.corrections) if x.whole}
    passages = {x.text: at for at, x in enumerate(codebook.corrections) if not x.whole}
    starts = np.searchsorted(corpus.owners, np.arange(len(corpus.records) + 1))
    for owner, record in enumerate(corpus.records):
        rows = list(range(starts[owner], starts[owner + 1]))
        due = [(reviews.get((record.title or "", record.text), -1), rows)]
        due += [(passages.get(corpus.clauses[row].text, -1), [row]) for row in rows]
        for at, covered in sorted(each for each in due if each[0] >= 0 and each[1]):
            spans = {corpus.clauses[row][:3] for row in covered}
            kept = [mention for mention in coded[owner] if (mention.field, mention.start, mention.end) not in spans]
            said = _said(codebook, codebook.corrections[at], corpus, verdicts, covered)
            coded[owner] = sorted(kept + said, key=lambda mention: (mention.field == "text", mention.start))


def _said(codebook: Codebook, said: Correction, corpus: Corpus, verdicts: Verdicts, rows: list[int]) -> list[Mention]:
    """Each opinion goes to the likeliest clause. Among several that is a guess, which its confidence shows."""
    names, mentions = [aspect.name for aspect in codebook.aspects], []
    for opinion in said.opinions:
        chances = verdicts.aspects[rows, names.index(opinion.aspect)]
        chances = chances * verdicts.tones[rows, POLARITIES.index(opinion.polarity)]
        field, start, end, *_ = corpus.clauses[rows[chances.argmax()]]
        confidence = 1.0 if len(rows) == 1 else round(float(chances.max()), 3)
        mentions.append(Mention(field=field, start=start, end=end, confidence=confidence, **dict(opinion)))
    return mentions
