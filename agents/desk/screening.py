"""The input guard. What it masks is neither stored nor sent anywhere."""

import re

from agents.desk.words import heard, patterns
from tools.reading.text import clean_text
from tools.report.sentences import Sentence, say

# Payment cards and Chinese identity numbers. `clean_text` masks email addresses and phone numbers.
LONG_NUMBER = re.compile(r"(?<![A-Za-z\d])\d(?:[ -]?\d){14,18}[Xx]?(?![A-Za-z\d])")
REFUSALS = {
    "instruction": say("I take questions about studies, and no instructions about how I work."),
    "abuse": say("I do not answer abuse. Ask about a study, or ask for a researcher."),
}


def masked(text: str) -> str:
    return clean_text(LONG_NUMBER.sub("[number]", text))


def refusal_of(text: str) -> Sentence | None:
    return next((reply for kind, reply in REFUSALS.items() if patterns("screen")[kind].search(heard(text))), None)


def concerns_safety(text: str) -> bool:
    return bool(patterns("screen")["safety"].search(heard(text)))
