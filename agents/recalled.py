"""What a pack carries from other tasks. It is context and advice: no figure, quote or finding may rest on it."""

import datetime

from pydantic import BaseModel

from tools.language import Label


class Note(BaseModel):
    """A finding or a persona as it was signed off."""

    text: Label
    tags: list[str]  # what it counted, by which a later study finds the same in its own evidence
    extent: Label | None = None  # its share and base then


class EarlierStudy(BaseModel):
    id: str
    category: Label
    marketplace: str
    date: datetime.date
    findings: list[Note] = []
    personas: list[Note] = []
    aspects: list[Label] = []
    citable: bool = True  # False if it was only shared with this study's owner, who may not pass it on


class Lesson(BaseModel):
    subject: str
    mistake: str
    correction: str


class Recalled(BaseModel):
    studies: list[EarlierStudy] = []
    lessons: list[Lesson] = []

    def for_a_model(self) -> dict[str, list[Lesson]]:
        """Earlier studies are held back, so that a model cannot word their findings as this study's."""
        return {"lessons": self.lessons} if self.lessons else {}
