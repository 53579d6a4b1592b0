"""S4 with a model, second half: it labels a few hundred clauses, and the local engine learns from them."""

from collections.abc import Sequence
from functools import partial
from typing import Any, Literal

from pydantic import BaseModel, create_model

from agents.artifacts import Teaching
from agents.context import Context
from agents.llm import Ask, ModelError
from tools import analysis
from tools.analysis import Codebook, Lesson
from tools.records import Polarity, Record
from tools.report.sentences import say

BATCH = 64
NONE = "none"
# A teacher that sees few opinions, or whose opinions the untaught engine hardly ever shares, is not reading.
LEAST_OPINIONS = 0.15
LEAST_AGREEMENT = 0.2
FEW_CHECKS = 30


def teach(context: Context, codebook: Codebook, records: Sequence[Record]) -> tuple[Codebook, Teaching]:
    to_teach, to_check = analysis.clauses_to_teach(codebook, records)
    answers, failures = _labelled(context, codebook, [*to_teach, *to_check])
    if failures and not answers:
        raise failures[0]
    held_out = set(to_check)
    lessons, checks = ([answer for answer in answers if (answer.text in held_out) == side] for side in (False, True))
    # The clauses to teach are those that the engine doubts, so it would differ there even from a good teacher.
    _require_credible(codebook, checks if _clauses(checks) >= FEW_CHECKS else answers)
    if failures:
        context.fell_back(say("the labels of some clauses"), failures[0])
    learned = analysis.learn(codebook, records, lessons)
    taught, checked = _clauses(lessons), _clauses(checks)
    return learned, Teaching(
        taught=taught,
        skipped=len(to_teach) + len(to_check) - taught - checked,
        checked=checked,
        agreed=round((analysis.agreement(learned, checks) or 0) * checked) if checks else 0,
    )


def _labelled(context: Context, codebook: Codebook, clauses: list[str]) -> tuple[list[Lesson], list[ModelError]]:
    definitions = [{"name": aspect.name, "definition": aspect.definition} for aspect in codebook.aspects]
    output = _labels([aspect.name for aspect in codebook.aspects])

    def ask_about(batch: Sequence[str]) -> Ask[Any]:
        return Ask(
            "lessons",
            output,
            shared={"category": codebook.category, "aspects": definitions},
            data={"clauses": [{"n": n, "text": text} for n, text in enumerate(batch, 1)]},
            max_tokens=1000 + 40 * len(batch),
            check=partial(_require_numbers, len(batch)),
        )

    lessons, failures = [], []
    for batch, answer in context.models.ask_in_batches(clauses, BATCH, ask_about):
        if isinstance(answer, ModelError):
            failures.append(answer)
            continue
        lessons += [
            Lesson(text=batch[label.n - 1], aspect=None if label.aspect == NONE else label.aspect, tone=label.tone)
            for label in answer.labels
        ]
    return lessons, failures


def _labels(aspects: list[str]) -> type[BaseModel]:
    choice: Any = Literal[(*aspects, NONE)]
    label: Any = create_model("Label", n=int, aspect=choice, tone=Polarity)
    return create_model("Labels", labels=list[label])


def _require_numbers(count: int, answer: Any) -> None:
    numbers = {label.n for label in answer.labels}
    if not numbers <= set(range(1, count + 1)) or len(numbers) < 0.8 * count or len(answer.labels) > 3 * count:
        raise ValueError(f"Label each clause, with `n` from 1 to {count}.")


def _require_credible(codebook: Codebook, answers: Sequence[Lesson]) -> None:
    opinions = [answer for answer in answers if answer.aspect and answer.tone != "neutral"]
    if not opinions or _clauses(opinions) < LEAST_OPINIONS * _clauses(answers):
        raise ModelError(f"The model saw an opinion in only {_clauses(opinions)} of {_clauses(answers)} clauses.")
    if (shared := analysis.agreement(codebook, opinions) or 0) < LEAST_AGREEMENT:
        raise ModelError(f"The engine shares only {shared:.0%} of the model's labels, so it did not learn from them.")


def _clauses(lessons: Sequence[Lesson]) -> int:
    return len({lesson.text for lesson in lessons})
