"""A person's labels on a random sample of the reviews, which correct the shares of praise and complaint."""

from pydantic import BaseModel

from tools.analysis import Opinion

MOST_SKIPPED = 0.2  # of the reviews shown; beyond this the labelled ones are no random sample


class SpotLabels(BaseModel):
    opinions: dict[str, list[Opinion]]  # all that each labelled review says, by its id
    skipped: list[str] = []  # shown, and not labelled
    taught: list[str] = []  # kept out of the sample, because labels on them taught this study's engine

    @property
    def corrects(self) -> bool:
        return len(self.skipped) <= MOST_SKIPPED * (len(self.opinions) + len(self.skipped))
