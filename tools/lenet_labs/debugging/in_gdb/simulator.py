"""The running program, as common/sim/runtime/debugger.hpp shows it to gdb."""

import contextlib
import enum
import os
import re
import struct
from collections.abc import Iterator
from typing import Any

import gdb

from lenet_labs.debugging.plan import Thread

NOBODY = Thread(-2, 0, 0)


class Event(enum.Enum):
    # The simulator's own, in its order.
    READY = 0
    MOMENT = enum.auto()
    LAUNCH_STARTS = enum.auto()
    LAUNCH_ENDS = enum.auto()
    THREAD_STARTS = enum.auto()
    THREAD_RESUMES = enum.auto()
    THREAD_WAITS = enum.auto()
    THREAD_ENDS = enum.auto()
    STUCK = enum.auto()
    # gdb's.
    OUR_BREAKPOINT = enum.auto()
    USERS_BREAKPOINT = enum.auto()
    INTERRUPTED = enum.auto()
    EXITED = enum.auto()


def hidden_breakpoint(place: str) -> gdb.Breakpoint:
    return gdb.Breakpoint(place, internal=True)


class Simulator:
    def __init__(self) -> None:
        self.event = Event.EXITED
        self.hit = ""  # the user's breakpoint or watchpoint, in words
        self.hit_function = False  # whether that one was set on a function's name
        self._pause = hidden_breakpoint("simDebugPause")
        self._stopped_for: Event | None = None
        gdb.events.stop.connect(self._note_stop)

    @property
    def is_alive(self) -> bool:
        return bool(gdb.selected_inferior().pid)

    @property
    def running(self) -> Thread:
        return Thread(*self._state()[5:8])

    @property
    def newest(self) -> Thread:
        return Thread(*self._state()[8:11])

    def wish(self, thread: Thread, moment: int = 0) -> None:
        gdb.selected_inferior().write_memory(_address(), struct.pack("4q", moment, *thread))

    def rerun(self) -> None:
        """Stops before any of the student's code."""
        with _silence():
            gdb.execute("with suppress-cli-notifications -- starti")
            self.resume()

    def resume(self) -> Event:
        self._stopped_for = None
        while self._stopped_for is None and self.is_alive:
            # This is gdb's own `continue`, whose name we have taken.
            gdb.execute("with suppress-cli-notifications -- signal 0")
        self.event = self._stopped_for or Event.EXITED
        return self.event

    def _note_stop(self, stop: Any) -> None:
        hits = getattr(stop, "breakpoints", [])
        users = next((hit for hit in hits if hit.visible), None)
        if isinstance(stop, gdb.SignalEvent):
            self._stopped_for = Event.INTERRUPTED
        elif self._pause in hits:
            self._stopped_for = Event(self._state()[4])
        elif users is not None:
            self._stopped_for = Event.USERS_BREAKPOINT
            watched = f"Watchpoint {users.number}: {users.expression} has changed."
            self.hit = watched if users.expression else f"Breakpoint {users.number}."
            self.hit_function = not re.search(r"\b\d+$", users.location or "0")
        elif hits:
            self._stopped_for = Event.OUR_BREAKPOINT

    def _state(self) -> tuple[int, ...]:
        layout = struct.Struct("11q")
        return layout.unpack(gdb.selected_inferior().read_memory(_address(), layout.size))


@contextlib.contextmanager
def _silence() -> Iterator[None]:
    """gdb announces a new process in ways that none of its settings turn off."""
    gdb.flush()
    screen = os.dup(1)
    with open(os.devnull, "wb") as nowhere:
        os.dup2(nowhere.fileno(), 1)
    try:
        yield
    finally:
        gdb.flush()
        os.dup2(screen, 1)
        os.close(screen)


def _address() -> int:
    return int(gdb.parse_and_eval("(unsigned long) &simDebugState"))
