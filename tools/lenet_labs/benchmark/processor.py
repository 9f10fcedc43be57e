"""The processor that the CPU's contenders share: its name, and a way to lend them part of it."""

import contextlib
import os
import platform
import re
from collections.abc import Iterator
from pathlib import Path


def name() -> str:
    """Linux names x86 processors. Of an Arm one it gives only the architecture."""
    found = re.search(r"^model name\s*: (.+)", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    return found[1] if found else platform.machine()


@contextlib.contextmanager
def only_cores(count: int) -> Iterator[None]:
    """Programs that are started inside may use this many cores, and start threads for no more."""
    allowed = os.sched_getaffinity(0)
    os.sched_setaffinity(0, sorted(allowed)[:count])
    try:
        yield
    finally:
        os.sched_setaffinity(0, allowed)
