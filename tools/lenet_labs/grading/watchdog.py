"""Limits on all of a submission's processes together, enforced by looking at them in /proc.

The kernel's own limits cannot do this. The one on processes does not bind root. Those on memory
bind one process at a time and count address space, of which the simulator reserves terabytes.
"""

import contextlib
import itertools
import math
import os
import signal
import threading
import time
from collections.abc import Iterable, Iterator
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


def _working_in(folder: Path) -> Iterator[int]:
    """A process that outlives its parent is nobody's descendant, but stays in its folder."""
    folder = folder.resolve()
    for name in {*filter(str.isdigit, os.listdir("/proc"))} - {str(os.getpid())}:
        with contextlib.suppress(OSError):
            if Path(os.readlink(f"/proc/{name}/cwd")).is_relative_to(folder):
                yield int(name)


def _kill(processes: Iterable[int]) -> None:
    for process in processes:
        with contextlib.suppress(OSError):
            os.kill(process, signal.SIGKILL)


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


def own_bytes() -> int:
    """The memory that this process uses, and so a fork of it from the start."""
    return _usage(os.getpid()).resident_bytes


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


class DeadlineError(Exception):
    """The time that the caller could spare is over. With more, the answer might have passed."""


class Watchdog:
    """Kills what the calling thread starts inside its block, if that goes past a limit.

    The block then ends in LimitError or, if it was only the wall clock, in TimeoutError. Past
    `deadline`, a reading of time.monotonic(), it ends in DeadlineError.
    """

    def __init__(
        self, scratch: Path, deadline: float = math.inf, memory_bytes: int = MAX_MEMORY_BYTES
    ) -> None:
        self._error: Exception | None = None
        self._scratch = scratch
        self._deadline = deadline
        self._memory_bytes = memory_bytes
        self._started = time.monotonic()
        self._tasks: frozenset[Path] = frozenset()
        self._idle_seconds = 0.0
        self._done = threading.Event()
        self._thread = threading.Thread(target=self._watch, daemon=True)

    def follow_this_thread(self) -> None:
        """What the calling thread starts counts too."""
        self._tasks |= {Path(f"/proc/self/task/{threading.get_native_id()}")}

    def __enter__(self) -> None:
        self.follow_this_thread()
        self._thread.start()

    def __exit__(self, *exception: object) -> None:
        self._done.set()
        self._thread.join()
        _kill(_working_in(self._scratch))
        if self._error:
            raise self._error

    def _watch(self) -> None:
        while not self._done.wait(POLL_SECONDS):
            # Parents come first, and a sandbox dies whole with its first process.
            found = itertools.chain.from_iterable(map(_descendants, self._tasks))
            processes = list(itertools.islice(found, MAX_PROCESSES + 1))
            self._error = self._error or self._limit_passed(processes)
            if self._error:
                _kill(processes)

    def _limit_passed(self, processes: list[int]) -> Exception | None:
        usages = [_usage(process) for process in set(processes)]
        if usages and all(usage.asleep for usage in usages):
            self._idle_seconds += POLL_SECONDS
        if len(processes) > MAX_PROCESSES:
            return LimitError(f"it started more than {MAX_PROCESSES} processes or threads")
        if sum(usage.resident_bytes for usage in usages) > self._memory_bytes:
            return LimitError(f"it used more than {self._memory_bytes >> 20} MB of memory")
        if _fills_the_disk(self._scratch):
            return LimitError(
                f"it wrote more than {MAX_DISK_BYTES >> 20} MB, or {MAX_FILES:,} files"
            )
        if any(usage.seconds > MAX_BUSY_SECONDS for usage in usages):
            return LimitError(f"it used more than {MAX_BUSY_SECONDS} s of processor time")
        if self._idle_seconds > MAX_IDLE_SECONDS:
            return LimitError(f"it slept or waited for more than {MAX_IDLE_SECONDS} s")
        if time.monotonic() > self._deadline:
            return DeadlineError("its time ran out")
        if time.monotonic() > self._started + MAX_SECONDS:
            return TimeoutError(f"it took more than {MAX_SECONDS} s, so the machine may be busy")
        return None
