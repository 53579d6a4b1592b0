"""The `insight` command. A command's code, and Django, are imported only once it is chosen."""

import gc
import os
import signal
import sys
from argparse import ArgumentParser, ArgumentTypeError
from datetime import date
from importlib import import_module
from pathlib import Path

from tools.errors import InsightError

NEED_THE_STORES = ("serve", "run", "resume", "ask", "regress")
DJANGO_COMMANDS = "Django's own commands work too, such as migrate, changepassword and shell."


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "insight.settings")
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that running steps are released
    try:
        _dispatch(sys.argv[1:])
    except InsightError as error:
        sys.exit(str(error))
    except BrokenPipeError:  # the reader, such as `head`, has had enough
        os._exit(0)
    except OSError as error:
        sys.exit(f"{error.filename or 'A file'} could not be used: {error.strerror or error}.")
    except KeyboardInterrupt:
        # An ordinary exit would wait for the steps that are running. For a server, this is the way to end.
        os._exit(0 if sys.argv[1:2] == ["serve"] else 130)


def _dispatch(argv: list[str]) -> None:
    parser, names = _parser()
    if argv and not argv[0].startswith("-") and argv[0] not in names:
        import_module("insight.commands.project").django_command(argv, parser)
        return
    arguments = parser.parse_args(argv)
    import_module("insight.operations.start").settings_check()
    if arguments.command in NEED_THE_STORES:
        import_module("insight.commands.project").prepare()
    command = import_module(f"insight.commands.{arguments.command}")
    gc.freeze()  # what was imported stays, so no later collection need look at it, nor the one at exit
    command.main(arguments)


def _parser() -> tuple[ArgumentParser, list[str]]:
    parser = ArgumentParser("insight", description="Category studies from reviews and posts.", epilog=DJANGO_COMMANDS)
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, declare, summary in (
        ("serve", _serve, "the dashboard, a worker and the scheduler, in one process"),
        ("run", _run, "a whole study, through the real workflow"),
        ("resume", _resume, "go on with a study that was interrupted, escalated or left at a gate"),
        ("ask", _ask, "a question about a study, answered from its evidence, as JSON"),
        ("preview", _preview, "how a file is read: one record a line"),
        ("analyze", _analyze, "aspect sentiment alone: one record a line, with its mentions"),
        ("regress", _regress, "replay the eval set on two versions of the levers; exits 1 on a regression"),
        ("backup", _file, "the database, the files and the secret, as one file; the server may be running"),
        ("restore", _file, "a backup into an empty installation, embedded or on PostgreSQL"),
        ("doctor", lambda command: None, "check the settings, the stores, the model files and each key"),
    ):
        declare(commands.add_parser(name, help=summary, description=summary))
    return parser, list(commands.choices)


def _serve(command: ArgumentParser) -> None:
    command.add_argument("--port", type=int, default=8000, metavar="N", help="default: 8000")
    command.add_argument("--host", default="127.0.0.1", help="default: loopback")
    command.add_argument("--sample", action="store_true", help="run the made-up sample study, if it never ran here")


def _run(command: ArgumentParser) -> None:
    command.add_argument("category", nargs="?", default="", metavar="CATEGORY", help='such as "hair dryer"')
    command.add_argument("--photo", type=Path, metavar="FILE", help="of the product, with or without CATEGORY")
    command.add_argument(
        "--no-models", action="store_true", help="send nothing to Claude or Qwen, whatever keys are set"
    )
    command.add_argument("--marketplace", required=True, metavar="CODE", help="US, UK, DE, JP and others")
    command.add_argument("--posts", action="append", default=[], type=Path, metavar="PATH", help="a file or a folder")
    command.add_argument("--products", type=Path, metavar="FILE", help="titles, brands, prices, sales and star mixes")
    command.add_argument("--language", choices=["en", "zh"], default="en", help="of the report; default: en")
    command.add_argument(
        "--asin", action="append", default=[], dest="asins", metavar="ASIN", help="a product to include"
    )
    command.add_argument("--own-asin", metavar="ASIN", help="your own product")
    command.add_argument(
        "--platform", action="append", default=[], dest="platforms", metavar="NAME", help="collect posts only here"
    )
    command.add_argument(
        "--depth",
        choices=["none", "quick", "standard", "deep"],
        default="standard",
        help="of the paid collection; default: standard",
    )
    command.add_argument(
        "--recipient", action="append", default=[], dest="recipients", metavar="EMAIL", help="who is sent the report"
    )
    command.add_argument(
        "--question", action="append", default=[], dest="questions", metavar="TEXT", help="for the report; up to five"
    )
    command.add_argument("--since", type=_day, metavar="DATE", help="leave out what is older")
    command.add_argument("--until", type=_day, metavar="DATE", help="leave out what is newer")
    _study(command)


def _ask(command: ArgumentParser) -> None:
    command.add_argument("question", metavar="QUESTION", help="in English or Chinese")
    command.add_argument("--study", metavar="ID", help="default: the latest study with a report")


def _resume(command: ArgumentParser) -> None:
    command.add_argument("id", nargs="?", metavar="ID", help="default: the latest unfinished `insight run`")
    _study(command)


def _study(command: ArgumentParser) -> None:
    command.add_argument("--reviews", action="append", default=[], type=Path, metavar="PATH", help="a file or a folder")
    command.add_argument("--yes", action="store_true", help="approve the gates")
    command.add_argument("--out", required=True, type=Path, metavar="DIR", help="for the report and its evidence")
    _reading(command)


def _regress(command: ArgumentParser) -> None:
    command.add_argument("--baseline", type=int, metavar="VERSION", help="default: the last clean run; 0 is as shipped")
    command.add_argument("--candidate", type=int, metavar="VERSION", help="default: today's")
    command.add_argument("--no-models", action="store_true", help="send nothing to Claude or Qwen, and pay nothing")


def _file(command: ArgumentParser) -> None:
    command.add_argument("file", type=Path, metavar="FILE")


def _preview(command: ArgumentParser) -> None:
    _file(command)
    _reading(command)


def _analyze(command: ArgumentParser) -> None:
    command.add_argument("--category", required=True, metavar="NAME")
    _preview(command)


def _reading(command: ArgumentParser) -> None:
    group = command.add_argument_group("reading files")
    group.add_argument(
        "--column", action="append", default=[], type=_pair, metavar="FIELD=NAME", help="such as text=Body"
    )
    group.add_argument("--date-order", choices=["day-first", "month-first"], help="where no row settles it")
    group.add_argument("--encoding", metavar="NAME", help="such as gbk or shift_jis")


def _day(text: str) -> date:
    try:
        return date.fromisoformat(text)
    except ValueError:
        raise ArgumentTypeError(f"{text!r} is not a date. Write it as 2026-03-31.") from None


def _pair(text: str) -> tuple[str, str]:
    field, equals, name = text.partition("=")
    if not equals:
        raise ArgumentTypeError(f"{text!r} has no '='. Write it as text=Body.")
    return field.strip(), name
