from argparse import Namespace

from insight.accounts.models import local_owner
from insight.commands.output import print_lines
from insight.desk.access import studies_for
from insight.desk.choosing import default_study
from insight.desk.results import result_of
from insight.desk.services import desk_ask
from tools.errors import InsightError


def main(arguments: Namespace) -> None:
    user = local_owner()
    if arguments.study:
        task = studies_for(user).filter(pk=arguments.study).first()
    else:
        task = default_study(user, arguments.question)
    if not task:
        missing = f"study {arguments.study!r}" if arguments.study else "study"
        raise InsightError(f"There is no {missing} here. Check INSIGHT_HOME, or start one with: insight run")
    print_lines([result_of(desk_ask(user, arguments.question, task=task))])
