"""What makes two bad cases repeats of one fault."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from agents.triage import Cue, cue_in_failure, cue_in_words
from insight.quality.models import FROM_PEOPLE, BadCase, Source
from tools.language import gettext_noop
from tools.report.citations import shortened

LONGEST_TITLE = 139
ALIKE = 0.45  # the mean cosine between a remark and those of a group
CUE_WEIGHT = 0.2  # added where they share a cue, and taken off where their cues differ
BROAD_CUES = ("left out", "wording")  # these say little about which fault it is
CATCH_ALL = ("InsightError", "TransientError", "SourceError", "ModelError")
FRAME = re.compile(r'File "[^"\n]*?([\w.]+)", line \d+, in (\S+)\n\s*(.*)')
PARTICULARS = re.compile(r"""“[^”]*”|"[^"]*"|(?<!\w)'[^']*'|\S*(?:\d|\w[./_]\w)[^\s,:]*(?<!\.)""")


def cue_of(case: BadCase) -> Cue | None:
    return cue_in_words(case.reason) if case.source in FROM_PEOPLE else cue_in_failure(case.code, case.reason)


def signature_of(case: BadCase) -> str:
    """Repeats of a failure have the same signature. That of a person's words is only their cue."""
    cue = cue_of(case)
    if case.source in FROM_PEOPLE:
        return cue.name if cue else ""
    if case.code == "RejectedProseError":
        return f"{case.code} {cue and cue.found}"
    if _is_named(case):
        return case.code
    # Where an error was raised holds none of the names in its message.
    frames = FRAME.findall(case.failed_output) if case.failed_output.startswith("Traceback") else []
    return f"{case.code} {' '.join(frames[-1]) if frames else _shape(case.reason)}"[:200]


def title_of(case: BadCase) -> str:
    if case.source in FROM_PEOPLE:
        return shortened(case.reason, LONGEST_TITLE)
    if case.code == "RejectedProseError" and (cue := cue_of(case)):
        return f"A model's wording was rejected: {cue.name if cue.found == case.code else cue.found}"
    if case.source == Source.LOW_SCORE:
        return gettext_noop("Low score: {part}").format(part=case.code.removeprefix("low-"))
    return shortened(_first_sentence(case.reason) or case.code, LONGEST_TITLE)


def subject_of(remark: str) -> str:
    """What is embedded. Any two remarks that something is left out would otherwise be alike."""
    cue = cue_in_words(remark)
    return remark.replace(cue.found, " ") if cue and cue.name == "left out" else remark


def nearest(vector: np.ndarray, cue: str, earlier: Sequence[tuple[Any, ...]]) -> int | None:
    """The group whose remarks say the same thing, if any. `earlier` holds each remark's group, cue and meaning."""
    if not earlier:
        return None
    groups, cues, meanings = zip(*earlier, strict=True)
    cosines = np.frombuffer(b"".join(meanings), np.float16).reshape(len(earlier), -1) @ vector
    scores = cosines + CUE_WEIGHT * np.array([_agreement(cue, other) for other in cues])
    ids, places = np.unique(groups, return_inverse=True)
    means = np.bincount(places, scores) / np.bincount(places)
    return int(ids[means.argmax()]) if means.max() >= ALIKE else None


def _agreement(one: str, other: str) -> float:
    if one == other:
        return bool(one) and one not in BROAD_CUES
    return -1 if one and other else 0


def _is_named(case: BadCase) -> bool:
    """By a check, or by an error class of ours that has one cause."""
    unexpected = "failed unexpectedly" in case.reason
    return not unexpected and case.code not in CATCH_ALL


def _shape(reason: str) -> str:
    """Its first sentence, without numbers, ids, file names or quotations."""
    return re.sub(r"…(,? …)+", "…", _first_sentence(PARTICULARS.sub("…", reason[:1000])))


def _first_sentence(text: str) -> str:
    return re.split(r"(?<=\.)\s|\n", text.strip(), maxsplit=1)[0]
