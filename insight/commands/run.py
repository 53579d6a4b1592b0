from argparse import Namespace
from collections.abc import Sequence
from contextlib import nullcontext
from pathlib import Path

from insight.accounts.models import local_owner
from insight.commands.finishing import check_writable, finish
from insight.commands.following import working
from insight.commands.output import note
from insight.commands.preview import read_options
from insight.reports.recipients import recipients_checked
from insight.studies.intake import upload_check
from insight.studies.models import Content, Upload
from insight.studies.services import brief_from, study_start
from insight.studies.uploads import upload_copy, upload_delete
from insight.studies.workflow import GATES
from insight.workflow.outages import explaining
from tools.errors import InsightError
from tools.reading import ReadOptions, files_under, read_table
from tools.reading.names import squashed

BRIEF_FIELDS = ("category", "marketplace", "language", "asins", "own_asin", "platforms", "since", "until", "questions")


@explaining()
def main(arguments: Namespace) -> None:
    recipients = recipients_checked(arguments.recipients)
    with arguments.photo.open("rb") if arguments.photo else nullcontext() as photo:
        brief = brief_from(photo=photo, **{name: getattr(arguments, name) for name in BRIEF_FIELDS})
    products = [arguments.products] if arguments.products else []
    paths = {Content.REVIEWS: arguments.reviews, Content.POSTS: arguments.posts, Content.PRODUCTS: products}
    check_writable(arguments.out)
    uploads = upload_all(paths, read_options(arguments))
    with working():
        gates = GATES if arguments.yes else []
        task = study_start(
            brief=brief,
            owner=local_owner(),
            uploads=uploads,
            automatic_gates=gates,
            depth=arguments.depth,
            use_models=not arguments.no_models,
            recipients=recipients,
            command=True,
        )
        note(f"Study {task.pk}: {task.title}")
        finish(task, arguments.out)


def upload_all(paths: dict[Content, Sequence[Path]], options: ReadOptions) -> list[Upload]:
    files = [(content, file) for content, given in paths.items() for path in given for file in files_under(path)]
    columns = _columns_by_file([file for content, file in files if content != Content.PRODUCTS], options)
    shared, owner = options.model_dump(exclude_defaults=True), local_owner()
    uploads = [
        upload_copy(owner=owner, content=content, path=file, options=shared | {"columns": columns.get(file, {})})
        for content, file in files
    ]
    _check_all(uploads)
    return uploads


def _check_all(uploads: Sequence[Upload]) -> None:
    """A file that cannot be read leaves no study and no copy behind."""
    try:
        for upload in uploads:
            upload_check(upload)
    except InsightError:
        for upload in uploads:
            upload_delete(upload)
        raise


def _columns_by_file(files: Sequence[Path], options: ReadOptions) -> dict[Path, dict[str, str]]:
    """Each --column is for the files that have such a column."""
    if len(files) == 1 or not options.columns:
        return dict.fromkeys(files, options.columns)
    headers = {file: {"", *map(squashed, read_table(file, options.encoding).headers)} for file in files}
    for name in options.columns.values():
        if not any(squashed(name) in own for own in headers.values()):
            raise InsightError(f"No file has a column {name!r}. See a file's columns with: insight preview FILE")
    return {
        file: {meaning: name for meaning, name in options.columns.items() if squashed(name) in headers[file]}
        for file in files
    }
