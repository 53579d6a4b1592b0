import errno
import os

import pytest

from insight.reports.files import SCRATCH, files_write

CONTENTS = {"report.html": b"new page", "report.json": b"new data"}


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.fixture
def room_for_one(monkeypatch):
    written = []

    def fsync(descriptor):
        if written:
            raise OSError(errno.ENOSPC, "No space left on device")
        written.append(descriptor)

    monkeypatch.setattr(os, "fsync", fsync)


def test_a_full_disk_leaves_no_new_folder(tmp_path, room_for_one):
    with pytest.raises(OSError, match="No space"):
        files_write(tmp_path / "out", CONTENTS)
    assert not list(tmp_path.iterdir())


def test_a_full_disk_leaves_the_earlier_files_whole(tmp_path, room_for_one):
    (tmp_path / "report.html").write_bytes(b"old page")
    with pytest.raises(OSError, match="No space"):
        files_write(tmp_path, CONTENTS)
    assert contents(tmp_path) == {"report.html": b"old page"}


def test_what_a_kill_left_is_cleared(tmp_path):
    (tmp_path / f"{SCRATCH}killed").mkdir()
    (tmp_path / "notes.txt").write_bytes(b"mine")
    files_write(tmp_path, CONTENTS)
    assert contents(tmp_path) == CONTENTS | {"notes.txt": b"mine"}
