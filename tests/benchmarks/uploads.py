"""How fast, and in how much memory, hostile uploads are refused: by the form, the API and the command.

Each case gets a new server, so the peak is its own. It exits non-zero if one is accepted, or misses a limit.
"""

import argparse
import gzip
import os
import re
import socket
import subprocess
import sys
import tempfile
import time
import zipfile
from contextlib import contextmanager
from itertools import chain, repeat
from pathlib import Path

import httpx

BIN = Path(sys.executable).parent
REVIEWS = b"text,rating\nIt boils fast.,5\n"
SECONDS, MEGABYTES, MB = 5, 500, 1 << 20
PREPARE = """
from insight.accounts.models import local_owner
from insight.accounts.tokens import token_create
from django.test import Client
(client := Client()).force_login(local_owner())
print(token_create(user=local_owner(), name="uploads"), client.cookies["sessionid"].value)
"""
CSRF = "c" * 32


def filled(head, unit, megabytes, tail=b"", opener=open):
    def write(path):
        with opener(path, "wb") as file:
            file.writelines(chain([head], repeat(unit * (MB // len(unit)), megabytes), [tail]))

    return write


def sparse(path):
    with path.open("wb") as file:
        file.truncate(2000 * MB)


def workbook(rows):
    def write(path):
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as book:
            book.writestr("xl/workbook.xml", "<workbook/>")
            with book.open("xl/worksheets/sheet1.xml", "w") as sheet:
                sheet.writelines(chain([b"<worksheet><sheetData>"], rows(), [b"</sheetData></worksheet>"]))

    return write


def long_sheet():
    for row in range(1, 600_000):
        yield b'<row><c r="A%d"><v>%d</v></c></row>' % (row, row * 7919) * 7


def picture(side):
    """In another process: a child's peak starts from its parent's."""
    script = f"import sys, PIL.Image as I; I.new('1', ({side}, {side})).save(sys.argv[1])"
    return lambda path: subprocess.run([sys.executable, "-c", script, path], check=True)


# Each with how it is made, and what its refusal says.
CASES = {
    "2-GB.csv": (sparse, "larger than"),
    "220-MB.csv": (filled(b"text\n", b"Good.\n", 220), "larger than"),
    "short-rows.csv": (filled(b"text,rating\n", b"a,1\n", 199), "rows"),
    "long-rows.csv": (filled(b"text,rating\n", b"It boils well. " * 25 + b",5\n", 199), "rows"),
    "one-line.csv": (filled(b"text,rating\n", b"a", 199), "characters"),
    "columns.csv": (filled(b"text,rating\n", b"a,", 199), "columns"),
    "packed.csv.gz": (filled(b"text\n", b"a", 400, opener=gzip.open), "unpacks"),
    "deep.json": (filled(b"", b"[", 199), "nesting"),
    "deep-at-the-end.json": (filled(b"[", b'{"text": "%s"},' % (b"Good. " * 100), 198, b"[" * 99), "nesting"),
    "wrapped.json": (filled(b'{"reviews": [', b"{},", 25, b"{}]}"), "rows"),
    "packed.xlsx": (workbook(lambda: repeat(b"<row/>" * (MB // 6), 190)), "unpacks"),
    "long.xlsx": (workbook(long_sheet), "rows"),
    "49-megapixels.png": (picture(7000), "megapixels"),
    "900-megapixels.png": (picture(30_000), "megapixels"),
}


def peak(process):
    """In MB, once it has ended."""
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    return usage.ru_maxrss / 1024, usage.ru_utime + usage.ru_stime


@contextmanager
def server(environment, application):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        command = [BIN / "uvicorn", *application, "--fd", str(listener.fileno()), "--lifespan", "off"]
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        process = subprocess.Popen(command, env=environment, pass_fds=[listener.fileno()], **quiet)
        try:
            yield process, f"http://127.0.0.1:{listener.getsockname()[1]}"
        finally:
            if process.returncode is None:
                process.kill()


def by_http(environment, way, path, keys, application):
    token, session = keys
    reviews = "review" if way == "form" else "reviews"
    headers = {"Authorization": f"Bearer {token}", "Cookie": f"sessionid={session}; csrftoken={CSRF}"}
    with (
        server(environment, application) as (process, address),
        httpx.Client(base_url=address, headers=headers | {"X-CSRFToken": CSRF}, timeout=120, trust_env=False) as client,
        path.open("rb") as file,
    ):
        client.get("/studies/new/")
        files = {"photo": file, reviews: REVIEWS} if path.suffix == ".png" else {reviews: file}
        fields = {"category": "kettle", "marketplace": "US", "language": "en"}
        began = time.perf_counter()
        try:
            text = client.post("/studies/new/" if way == "form" else "/api/studies", data=fields, files=files).text
            said = " ".join(re.findall(r'(?:role="alert"|errorlist|"refusal"|"cause").{0,400}', text, re.S))
        except httpx.RemoteProtocolError:
            said = "The server hung up before its reason arrived."
        seconds = time.perf_counter() - began
        process.kill()
        return seconds, *peak(process), said


def by_command(environment, path):
    (sound := path.with_name("sound.csv")).write_bytes(REVIEWS)
    given = ["--photo", path, "--reviews", sound] if path.suffix == ".png" else ["--reviews", path]
    command = [BIN / "insight", "run", "kettle", "--marketplace", "US", *given, "--out", path.with_name("out")]
    began = time.perf_counter()
    process = subprocess.Popen(command, env=environment, stdin=subprocess.DEVNULL, stderr=subprocess.PIPE)
    said = process.stderr.read().decode()
    used = peak(process)
    return time.perf_counter() - began, *used, said if process.returncode and "Traceback" not in said else ""


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", default=list(CASES))
    parser.add_argument("--ways", nargs="+", default=["form", "api", "command"])
    parser.add_argument("--application", type=str.split, default="insight.asgi:application", help="for uvicorn")
    asked, missed = parser.parse_args(), 0
    with tempfile.TemporaryDirectory() as folder:
        environment = {"PATH": os.environ["PATH"], "INSIGHT_HOME": f"{folder}/home"}  # no key, and no other database
        for arguments in (["migrate"], ["shell", "-c", PREPARE]):
            keys = subprocess.check_output([BIN / "insight", *arguments], env=environment, text=True).split()[-2:]
        for name in asked.cases:
            make, words = CASES[name]
            make(path := Path(folder, name))
            for way in asked.ways:
                seconds, megabytes, cpu, said = (
                    by_command(environment, path)
                    if way == "command"
                    else by_http(environment, way, path, keys, asked.application)
                )
                met = words in said and seconds <= SECONDS and megabytes <= MEGABYTES
                verdict = "" if met else "MISSED" if words in said else f"NOT REFUSED {said[:200]}"
                print(
                    f"{name:22}{way:9}{seconds:5.1f} s{megabytes:6.0f} MB{cpu:5.1f} CPU s with start  {verdict}",
                    flush=True,
                )
                missed += not met
            path.unlink()
    sys.exit(bool(missed))


if __name__ == "__main__":
    main()
