from argparse import Namespace

from insight.accounts.models import local_owner
from insight.commands.finishing import check_writable, finish
from insight.commands.following import working
from insight.commands.output import note
from insight.commands.preview import read_options
from insight.commands.run import upload_all
from insight.studies.models import Content
from insight.studies.services import study_add_files
from insight.studies.workflow import GATES
from insight.workflow.models import CANCELLED, Task
from insight.workflow.outages import explaining
from insight.workflow.services import task_resume
from tools.errors import InsightError


@explaining()
def main(arguments: Namespace) -> None:
    task, options = _chosen(arguments.id), read_options(arguments)
    if options.model_dump(exclude_defaults=True) and not arguments.reviews:
        raise InsightError("Reading options apply to the files that --reviews adds. For others, run the study again.")
    if arguments.reviews and task.ended:
        raise InsightError(f"The study is {task.state}, so it takes no more files. Start a new one with: insight run")
    check_writable(arguments.out)
    note(f"Study {task.pk}: {task.title}")
    if arguments.yes:
        Task.objects.filter(pk=task.pk).update(automatic_gates=GATES)
    with working():
        if arguments.reviews:
            study_add_files(task, upload_all({Content.REVIEWS: arguments.reviews}, options), user=local_owner())
        else:
            task_resume(task.pk)
        finish(task, arguments.out)


def _chosen(task_id: str | None) -> Task:
    studies = Task.objects.filter(workflow_name="study")
    unfinished = studies.filter(input__command=True).exclude(state=CANCELLED)
    if task := (studies.filter(pk=task_id) if task_id else unfinished).first():
        return task
    missing = f"study {task_id!r}" if task_id else "unfinished study"
    raise InsightError(f"There is no {missing} here. Check the id, and INSIGHT_HOME.")
