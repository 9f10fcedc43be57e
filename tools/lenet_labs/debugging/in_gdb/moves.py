"""Moves the program on, so that it stops only in the student's code, and in one CUDA thread.

All CUDA threads share one thread of the system, so gdb's own `next` would end up in any of them, or
in the simulator. Here a step is a breakpoint on each line that it can end at. Breakpoints are on
only while the chosen thread or the host runs, so the other threads pass at full speed.
"""

import contextlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

import gdb

from lenet_labs.debugging.in_gdb import code
from lenet_labs.debugging.in_gdb.simulator import NOBODY, Event, Simulator, hidden_breakpoint
from lenet_labs.debugging.plan import HOST, ORIGIN, Plan, Thread
from lenet_labs.errors import UserError

OTHERS_RUN = (Event.LAUNCH_STARTS, Event.THREAD_WAITS, Event.THREAD_ENDS)
ALWAYS_STOPS = (Event.MOMENT, Event.STUCK, Event.INTERRUPTED, Event.EXITED)


@dataclass(frozen=True)
class Move:
    """It ends at one of `addresses`, in a frame that it `accepts`, or else when the thread does."""

    addresses: set[int] = field(default_factory=set)
    accepts: Callable[[gdb.Frame], bool] = lambda _: True


class Mover:
    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.simulator = Simulator()
        self.code = code.Code(plan)
        self.indices: tuple[Sequence[int], Sequence[int]] = (ORIGIN, ORIGIN)  # the chosen thread's

    @property
    def thread(self) -> Thread:
        """The one that it has stopped in."""
        running = self.simulator.running if self.simulator.is_alive else HOST
        return running if running.block >= 0 else HOST

    # ---- To another place

    def run_to_goal(self) -> None:
        goal = self.plan.goal
        if not (goal.moment or goal.is_endless or _users_breakpoints()):
            self.go_to(goal.thread)
            return
        self._rerun()
        self._choose(goal.thread)
        self.go_on()

    def go_to(self, thread: Thread) -> None:
        """To its first line."""
        if thread == HOST:
            self._rerun()
            function = gdb.decode_line(self.plan.first_function)[1][0]
            self._move(Move({code.first_line(code.function_at(function.pc))}))
            return
        if not self.code.frames() or thread <= self.simulator.newest:
            self._rerun()
        self._choose(thread)
        self.simulator.wish(thread)
        # The kernel's file is known from the stack: the thread's that runs now, or the launch's.
        first_lines = self.code.first_lines()
        with _users_breakpoints_off():
            while self.simulator.resume() not in (Event.THREAD_STARTS, *ALWAYS_STOPS):
                first_lines |= self.code.first_lines()
            if self.simulator.event is Event.THREAD_STARTS:
                self._move(Move(first_lines))
        self._choose(self.thread)

    def _rerun(self) -> None:
        with _users_breakpoints_off():
            self.simulator.rerun()

    # ---- On from here

    def go_on(self) -> None:
        self._require_process()
        self._move(None)

    def step(self, *, into_calls: bool = False, only_forward: bool = False) -> None:
        stack = self._stack()
        here, place = stack[0], stack[0].find_sal()
        ends = code.ends_of(here)
        if code.is_kernel(here) and here.pc() in ends:
            raise UserError("The thread ends here. Try `restart`, `cuda thread` or `continue`.")

        def accepts(frame: gdb.Frame) -> bool:
            if frame != here:
                return into_calls or frame in stack
            line = frame.find_sal().line
            is_new = line > place.line if only_forward else line != place.line
            return bool(is_new or frame.pc() in ends)

        lines = [line for line in code.lines_of(here) if line.line != place.line]
        addresses = {*ends, *(line.pc for line in lines), *self._lines_of_caller(stack)}
        self._move(Move(addresses | (self.code.first_lines() if into_calls else set()), accepts))

    def finish(self) -> None:
        stack = self._stack()
        selected = gdb.selected_frame()
        stack = stack[stack.index(selected) :] if selected in stack else stack
        if len(stack) == 1:  # nothing of the student's has called it, so go to its end
            self._move(Move(code.ends_of(stack[0])))
        else:
            addresses = {stack[1].pc(), *self._lines_of_caller(stack)}
            self._move(Move(addresses, lambda frame: frame in stack[1:]))

    def advance(self, place: str) -> None:
        self._stack()
        self._move(Move({line.pc for line in gdb.decode_line(place)[1]}))

    def _lines_of_caller(self, stack: list[gdb.Frame]) -> set[int]:
        return {line.pc for caller in stack[1:2] for line in code.lines_of(caller)}

    def _stack(self) -> list[gdb.Frame]:
        self._require_process()
        if not (stack := self.code.frames()) or self.simulator.event is Event.THREAD_ENDS:
            raise UserError("No line of yours runs now. Try `restart`, `cuda thread` or `run`.")
        return stack

    def _require_process(self) -> None:
        if not self.simulator.is_alive:
            raise UserError("The program has ended. `run` starts it again.")

    # ---- The one way to move

    def _move(self, move: Move | None) -> None:
        start, goal = self.thread, self.plan.goal
        moment = goal.moment if move is None or start == goal.thread else 0
        with _users_breakpoints_off() as users, _hidden_breakpoints(move) as ours:
            breakpoints = [*users, *ours]
            self.simulator.wish(self._followed() if breakpoints else NOBODY, moment)
            while True:
                _switch(breakpoints, on=self.simulator.event not in OTHERS_RUN)
                event = self.simulator.resume()
                if event is Event.LAUNCH_ENDS:
                    self.simulator.wish(self._followed(), moment)
                is_over = event is Event.THREAD_ENDS and move is not None and start != HOST
                if is_over or event in ALWAYS_STOPS or self._has_arrived(move):
                    break
        if self.simulator.event is Event.USERS_BREAKPOINT and self._is_at_launch():
            self.go_to(self._followed())  # `break KERNEL` means its body
        elif self.simulator.event in ALWAYS_STOPS:
            self._choose(self.thread)

    def _has_arrived(self, move: Move | None) -> bool:
        if self.simulator.event is Event.USERS_BREAKPOINT:
            # `break fill` is also set in std::fill, which the simulator may call.
            if self.simulator.hit_function and code.is_in_library(gdb.newest_frame()):
                return False
            return self.simulator.hit_function or not self._is_at_launch()
        if self.simulator.event is not Event.OUR_BREAKPOINT or move is None:
            return False
        return not self._is_at_launch() and any(map(move.accepts, self.code.frames()[:1]))

    def _is_at_launch(self) -> bool:
        return self.code.launches(gdb.newest_frame())

    def _choose(self, thread: Thread) -> None:
        if thread != HOST:
            self.indices = self.plan.launches[thread.launch].indices(thread)

    def _followed(self) -> Thread:
        """This thread or, from the host, the one with the chosen indices in the next launch."""
        if self.thread != HOST:
            return self.thread
        latest = self.simulator.newest.launch
        launch = next((each for each in self.plan.launches.values() if each.number > latest), None)
        if launch is None:
            return NOBODY
        return launch.thread_at(*self.indices) if launch.has(*self.indices) else launch.thread_at()


def _switch(breakpoints: list[gdb.Breakpoint], *, on: bool) -> None:
    for each in breakpoints:
        if each.is_valid() and each.enabled != on:
            each.enabled = on


def _users_breakpoints() -> list[gdb.Breakpoint]:
    return [each for each in gdb.breakpoints() if each.visible and each.enabled]


@contextlib.contextmanager
def _users_breakpoints_off() -> Iterator[list[gdb.Breakpoint]]:
    enabled = _users_breakpoints()
    _switch(enabled, on=False)
    try:
        yield enabled
    finally:
        _switch(enabled, on=True)


@contextlib.contextmanager
def _hidden_breakpoints(move: Move | None) -> Iterator[list[gdb.Breakpoint]]:
    made = [hidden_breakpoint(f"*{address}") for address in (move.addresses if move else ())]
    try:
        yield made
    finally:
        for each in made:
            each.delete()
