"""What a pack carries of people's labels."""

from pydantic import BaseModel

from tools.analysis import Guidance
from tools.facts.checking import SpotLabels


class Carried(BaseModel):
    """What earlier studies of the category handed on, without their texts."""

    studies: int = 0
    passages: int = 0  # corrected in the evidence explorer
    reviews: int = 0  # labelled in spot checks
    renames: list[tuple[list[str], str]] = []  # old names and the new one, oldest first; several old ones merge


class Labels(BaseModel):
    guidance: Guidance = Guidance()  # for `fit`, so only S4 gets it
    carried: Carried = Carried()
    spot_check: SpotLabels | None = None  # of this study; it must never teach this study's engine
