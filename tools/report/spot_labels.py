"""A person's labels on a random sample of the reviews. The report keeps them, so its figures can be computed again."""

from tools.report.sentences import Node

MOST_SKIPPED = 0.2  # of the reviews shown; beyond this the labelled ones are no random sample


class SpotLabels(Node):
    opinions: dict[str, list[str]]  # by review id, all that it says, as tags such as `negative:Noise`
    skipped: list[str] = []  # shown, and not labelled
    taught: list[str] = []  # kept out of the sample, because labels on them taught this study's engine

    @property
    def corrects(self) -> bool:
        return len(self.skipped) <= MOST_SKIPPED * (len(self.opinions) + len(self.skipped))
