"""A process computes one heavy step at a time, in the order of asking. Large work takes one place in the line."""

import threading
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager

_line: deque[threading.Thread] = deque()  # the first has the turn
_moved = threading.Condition()
_place_for_large = threading.Lock()
_thread = threading.local()


def yield_to_small_work() -> None:
    """This thread's steps are large, so a small step waits for at most one of them."""
    _thread.large = True


@contextmanager
def heavy_turn() -> Iterator[None]:
    _take()
    try:
        yield
    finally:
        _leave()


@contextmanager
def stepping_aside() -> Iterator[None]:
    """While this thread only waits, another heavy step may run."""
    if had_turn := getattr(_thread, "has_turn", False):
        _leave()
    try:
        yield
    finally:
        if had_turn:
            _take()


def _take() -> None:
    if getattr(_thread, "large", False):
        _place_for_large.acquire()
    with _moved:
        _line.append(me := threading.current_thread())
        _moved.wait_for(lambda: _line[0] is me)
    _thread.has_turn = True


def _leave() -> None:
    _thread.has_turn = False
    with _moved:
        _line.popleft()
        _moved.notify_all()
    if getattr(_thread, "large", False):
        _place_for_large.release()
