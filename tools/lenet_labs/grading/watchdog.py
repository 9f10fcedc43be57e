"""Limits on all of a submission's processes together, enforced by looking at them in /proc.

The kernel's own limits cannot do this. The one on processes does not bind root. Those on memory
bind one process at a time and count address space, of which the simulator reserves terabytes.
"""

import contextlib
import itertools
import os
import signal
import threading
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

MAX_MEMORY_BYTES = 512 << 20  # leaves room for the grader in Gradescope's 768 MB
MAX_DISK_BYTES = 256 << 20
MAX_FILES = 1000
MAX_PROCESSES = 64  # threads too
MAX_BUSY_SECONDS = 60  # of processor time, for one process. A check's own limits are tighter.
MAX_IDLE_SECONDS = 20  # with every process asleep
MAX_SECONDS = 300  # on the wall clock, which a busy machine passes too
POLL_SECONDS = 0.02


def _descendants(task: Path) -> Iterator[int]:
    """What the thread with this folder in /proc has started: a process once for each thread."""
    with contextlib.suppress(OSError):  # it may have ended just now
        for child in (task / "children").read_text().split():
            for thread in Path("/proc", child, "task").iterdir():
                yield int(child)
                yield from _descendants(thread)


class _Usage(NamedTuple):
    asleep: bool  # and not waiting for a processor or the disk
    seconds: float
    resident_bytes: int


def _usage(process: int) -> _Usage:
    try:
        fields = Path(f"/proc/{process}/stat").read_bytes().rpartition(b")")[2].split()
        state, ticks, pages = fields[0], int(fields[11]) + int(fields[12]), int(fields[21])
    except (OSError, IndexError):
        return _Usage(asleep=False, seconds=0, resident_bytes=0)
    seconds = ticks / os.sysconf("SC_CLK_TCK")
    return _Usage(state in (b"S", b"Z"), seconds, pages * os.sysconf("SC_PAGE_SIZE"))


def _fills_the_disk(folder: Path) -> bool:
    count = size = 0
    for parent, folders, files in os.walk(folder):
        count += len(folders) + len(files)
        for name in files:
            with contextlib.suppress(OSError):
                size += os.lstat(os.path.join(parent, name)).st_size
        if count > MAX_FILES or size > MAX_DISK_BYTES:
            return True
    return False


class LimitError(Exception):
    """The answer itself went past a limit, as it would on any machine."""


class Watchdog:
    """Kills what the calling thread starts inside its block, if that goes past a limit.

    The block then ends in LimitError or, if it was only the wall clock, in TimeoutError.
    """

    def __init__(self, scratch: Path) -> None:
        self._error: Exception | None = None
        self._scratch = scratch
        self._task = Path(f"/proc/self/task/{threading.get_native_id()}")
        self._deadline = time.monotonic() + MAX_SECONDS
        self._idle_seconds = 0.0
        self._done = threading.Event()
        self._thread = threading.Thread(target=self._watch, daemon=True)

    def __enter__(self) -> None:
        self._thread.start()

    def __exit__(self, *exception: object) -> None:
        self._done.set()
        self._thread.join()
        if self._error:
            raise self._error

    def _watch(self) -> None:
        while not self._done.wait(POLL_SECONDS):
            # Parents come first, and a sandbox dies whole with its first process.
            processes = list(itertools.islice(_descendants(self._task), MAX_PROCESSES + 1))
            self._error = self._error or self._limit_passed(processes)
            for process in processes if self._error else ():
                with contextlib.suppress(OSError):
                    os.kill(process, signal.SIGKILL)

    def _limit_passed(self, processes: list[int]) -> Exception | None:
        usages = [_usage(process) for process in set(processes)]
        if usages and all(usage.asleep for usage in usages):
            self._idle_seconds += POLL_SECONDS
        if len(processes) > MAX_PROCESSES:
            return LimitError(f"it started more than {MAX_PROCESSES} processes or threads")
        if sum(usage.resident_bytes for usage in usages) > MAX_MEMORY_BYTES:
            return LimitError(f"it used more than {MAX_MEMORY_BYTES >> 20} MB of memory")
        if _fills_the_disk(self._scratch):
            return LimitError(
                f"it wrote more than {MAX_DISK_BYTES >> 20} MB, or {MAX_FILES:,} files"
            )
        if any(usage.seconds > MAX_BUSY_SECONDS for usage in usages):
            return LimitError(f"it used more than {MAX_BUSY_SECONDS} s of processor time")
        if self._idle_seconds > MAX_IDLE_SECONDS:
            return LimitError(f"it slept or waited for more than {MAX_IDLE_SECONDS} s")
        if time.monotonic() > self._deadline:
            return TimeoutError(f"it took more than {MAX_SECONDS} s, so the machine may be busy")
        return None
