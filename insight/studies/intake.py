"""The first step: uploaded files become stored records, each once."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from django.db.models import QuerySet

from agents.collection import Intake
from agents.plan import clean_within_window
from agents.runner import Outcome
from insight.studies.evidence import evidence_store
from insight.studies.models import Content, Upload, brief_of
from insight.studies.reading import read
from insight.workflow.lease import Run
from insight.workflow.models import Task
from tools.errors import InsightError
from tools.language import gettext_noop
from tools.reading import Reading, ReadOptions, read_products
from tools.records import Kind, Product, Record
from tools.report.sentences import Sentence, say
from tools.report.wording import Wording
from tools.tallies import Removal

_read_ahead: dict[str, Reading] = {}  # by upload, until the first step takes it


def intake(run: Run) -> Outcome[Intake]:
    products = _products(run.task)
    readings = _read_all(run, run.task.uploads.exclude(content=Content.PRODUCTS))
    records, cleaning = clean_within_window(brief_of(run.task), _with_parents(readings, products))
    removals = [removal for each in readings for removal in each.removals]
    if not records and not run.task.input["services"]:
        raise no_evidence(removals + cleaning, [])
    stored = Intake(
        records=evidence_store(run.step, records),
        sources=[each.source for each in readings],
        removals=removals,
        cleaning=cleaning,
        gaps=[gap for each in readings for gap in unreadable_notes(each)],
        products=products,
    )
    return Outcome(stored, [], [])


def uploaded_records(run: Run, kind: Kind) -> list[Record]:
    return list(_with_parents(_read_all(run, run.task.uploads.filter(content=kind)), _products(run.task)))


def upload_check(upload: Upload) -> None:
    """Raises what the first step would. If that step runs in this process, it does not read the file again."""
    if upload.content == Content.PRODUCTS:
        products_of(upload)
    else:
        _read_ahead[upload.pk] = reading_of(upload)


def reading_of(upload: Upload) -> Reading:
    reading = read(Path(upload.file.path), ReadOptions.model_validate(upload.options | {"kind": upload.content}))
    return reading.model_copy(update={"name": upload.name})


def products_of(upload: Upload) -> list[Product]:
    return read_products(upload.file.path, upload.options.get("encoding"))


def unreadable_notes(reading: Reading) -> list[Sentence]:
    """Only for the columns that the report's figures rest on."""
    notes = {
        "date": say("Dates that could not be read in {file}, and count as unknown: {count}."),
        "rating": say("Ratings that could not be read in {file}, and count as unknown: {count}."),
    }
    return [
        say(note.template, file=reading.name, count=f"{count:,}")
        for meaning, note in notes.items()
        if (count := reading.unreadable.get(meaning))
    ]


def no_evidence(removals: Sequence[Removal], gaps: Sequence[Sentence]) -> InsightError:
    text = Wording({}, "en").text
    causes = [*(f"{text(removal.reason)}: {removal.count:,}." for removal in removals), *map(text, gaps)]
    remedy = gettext_noop("Add files of reviews or posts, or widen the keywords and the dates.")
    return InsightError(
        " ".join([gettext_noop("No usable review or post is left, so there is no report."), *causes, remedy])
    )


def _products(task: Task) -> list[Product]:
    return [product for upload in task.uploads.filter(content=Content.PRODUCTS) for product in products_of(upload)]


def _read_all(run: Run, uploads: QuerySet[Upload]) -> list[Reading]:
    readings: list[Reading] = []
    for upload in uploads:
        run.progress(len(readings), len(uploads))
        readings.append(_read_ahead.pop(upload.pk) if upload.pk in _read_ahead else reading_of(upload))
    run.progress(len(readings), len(readings))
    return readings


def _with_parents(readings: Sequence[Reading], products: Sequence[Product]) -> Iterable[Record]:
    parents = {product.id: product.parent_id for product in products if product.parent_id}
    for record in (record for reading in readings for record in reading.records):
        if record.product_id in parents:
            record.parent_id = parents[record.product_id]
        yield record
