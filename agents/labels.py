"""What a pack carries of people's labels."""

from pydantic import BaseModel

from agents.edits import AspectChange
from tools.analysis import Guidance
from tools.language import Label
from tools.report.spot_labels import SpotLabels


class Carried(BaseModel):
    """What earlier studies of the category handed on, without their texts."""

    passages: int = 0  # corrected in the evidence explorer
    reviews: int = 0  # labelled in spot checks
    renames: list[AspectChange] = []  # and merges, oldest first
    aspects: list[Label] = []  # that the passages and reviews name, as they are now called


class Labels(BaseModel):
    guidance: Guidance = Guidance()  # for `fit`, so only S4 gets it
    carried: Carried = Carried()
    spot_check: SpotLabels | None = None  # of this study; it must never teach this study's engine
