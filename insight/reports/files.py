"""Writing several files so that no reader, and no crash, finds one half-written."""

import os
import shutil
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

SCRATCH = ".writing-"


def files_write(folder: Path, contents: Mapping[str, bytes]) -> None:
    """No file gets its name before all are on the disk. If one does not fit, the folder stays as it was."""
    is_new = not folder.exists()
    folder.mkdir(parents=True, exist_ok=True)
    try:
        _write_and_rename(folder, contents)
    except BaseException:
        if is_new:
            with suppress(OSError):
                folder.rmdir()
        raise


def _write_and_rename(folder: Path, contents: Mapping[str, bytes]) -> None:
    for left_by_a_kill in folder.glob(f"{SCRATCH}*"):
        shutil.rmtree(left_by_a_kill, ignore_errors=True)
    with TemporaryDirectory(dir=folder, prefix=SCRATCH) as scratch:
        for name, content in contents.items():
            with Path(scratch, name).open("wb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
        for name in contents:
            Path(scratch, name).replace(folder / name)
