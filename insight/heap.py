"""What keeps a long-lived process from growing."""

import ctypes
import gc
import platform


def give_back_memory() -> None:
    """glibc keeps what each thread has freed for that thread, and any of twenty may run the next study."""
    gc.collect()
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)
