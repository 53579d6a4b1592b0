import socket
import threading
from argparse import Namespace

import uvicorn
from django.conf import settings

from insight.accounts.links import sign_in_path
from insight.accounts.models import local_owner
from insight.commands.following import follow
from insight.commands.output import note
from insight.memory.definitions import definitions
from insight.memory.knowledge import meanings
from insight.studies.sample import sample_study
from insight.studies.views import stream
from insight.workflow.lease import release_all
from insight.workflow.progress import errors
from insight.workflow.services import task_resume
from insight.workflow.worker import start_scheduler, start_worker
from tools.analysis.models import is_prepared
from tools.errors import InsightError


class _Server(uvicorn.Server):
    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        stream.stopping.set()
        await super().shutdown(sockets)


def main(arguments: Namespace) -> None:
    listener = _listen(arguments.host, arguments.port)
    threading.Thread(target=warm_up, name="warm-up", daemon=True).start()
    start_worker()
    start_scheduler()
    try:
        if arguments.sample:
            _run_sample()
        _welcome(*listener.getsockname())
        config = uvicorn.Config("insight.asgi:application", lifespan="off", log_level="warning")
        _Server(config).run(sockets=[listener])
    finally:
        release_all()


def warm_up() -> None:
    """Or else the first search, or the first study, would wait seconds for the encoder. It downloads nothing."""
    if is_prepared():
        meanings(definitions())


def _listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((host, port))
    except (OSError, OverflowError) as error:
        raise InsightError(f"Cannot listen on {host}, port {port}: {error}. Choose another with --port.") from error
    # asyncio sets this only on sockets of its own. Without it, a page's body waits 40 ms behind its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _run_sample() -> None:
    task = sample_study(local_owner())
    if not task.ended:
        note("Running the sample study, on made-up reviews and posts.")
        task_resume(task.pk)
        follow(task)
        for error in errors(task):
            note(error)


def _welcome(host: str, port: int) -> None:
    address = settings.ENVIRONMENT.public_url or f"http://{host.replace('0.0.0.0', '127.0.0.1')}:{port}"
    print("The dashboard is ready. Sign in with this link, which works once:")
    print(f"  {address.rstrip('/')}{sign_in_path(local_owner())}")
    print("To sign in as `owner` with a password instead, set one: insight changepassword owner", flush=True)
