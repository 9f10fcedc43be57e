"""What the student is shown: where the program is and why, its variables, and what it printed."""

import os
import textwrap
from collections.abc import Iterable, Iterator
from pathlib import Path

import gdb
from gdb.FrameDecorator import FrameDecorator, SymValueWrapper

from lenet_labs import terminal
from lenet_labs.debugging.in_gdb import code
from lenet_labs.debugging.in_gdb.moves import Mover
from lenet_labs.debugging.in_gdb.simulator import Event
from lenet_labs.debugging.plan import HOST, spelled

WIDTH = 100
MOST_PRINTED_LINES = 20
MOST_PRINTED_BYTES = 1 << 16
BUILT_IN = ("threadIdx", "blockIdx", "blockDim", "gridDim")

REASONS = {
    Event.STUCK: "It has run for a long time without progress, so this may be an endless loop.",
    Event.INTERRUPTED: "Interrupted.",
    Event.THREAD_ENDS: "The thread has ended. Try `restart`, `cuda thread` or `continue`.",
    Event.EXITED: "The program has ended. `run` starts it again.",
}


def say(paragraph: str) -> None:
    print(textwrap.fill(paragraph, WIDTH, break_on_hyphens=False))


class Screen:
    def __init__(self, mover: Mover) -> None:
        self._mover = mover
        self._seen = dict.fromkeys(mover.plan.outputs, 0)  # bytes
        self._heading = ""

    def show_stop(self, *, in_full: bool = False, why: str = "") -> None:
        """A step within one function shows only the line."""
        simulator, goal = self._mover.simulator, self._mover.plan.goal
        self._show_output()
        if simulator.event is Event.MOMENT or (simulator.event is Event.STUCK and goal.is_endless):
            why, in_full = goal.why, True
        elif simulator.event is Event.USERS_BREAKPOINT:
            why = simulator.hit
        elif simulator.event is Event.THREAD_ENDS and self._mover.code.frames():
            why = "A fault has ended the thread here. Try `restart`, `cuda thread` or `continue`."
        else:
            why = REASONS.get(simulator.event, why)
        if why:
            say(why)
        if frames := self._mover.code.frames():
            self.show_frame(frames[0], with_heading=in_full or bool(why))
            if in_full:
                self.show_variables(code.variables(frames[0]), indent="    ")
            gdb.execute("display")

    def show_frame(self, frame: gdb.Frame, *, with_heading: bool = True) -> None:
        frame.select()
        heading = f"In {self.name_of(frame)}, {self.who()}"
        if with_heading or heading != self._heading:
            print(f"{heading}, at {_place(frame)}:")
        self._heading = heading
        gdb.execute("with print address off -- frame")  # `list` and `break` now start from here

    def show_stack(self) -> None:
        for frame in self._mover.code.frames():
            print(f"#{frame.level():<3}{self.name_of(frame)} at {_place(frame)}")

    def show_variables(self, symbols: list[gdb.Symbol], indent: str = "") -> None:
        for symbol in symbols:
            text = f"{indent}{symbol.name} = {_shortened(symbol.value(gdb.selected_frame()))}"
            print(text if len(text) <= WIDTH else text[: WIDTH - 3] + "...")

    def who(self) -> str:
        thread = self._mover.thread
        if thread == HOST:
            return "on the host"
        block, index = self._mover.plan.launches[thread.launch].indices(thread)
        return f"block {spelled(block)} thread {spelled(index)}"

    def name_of(self, frame: gdb.Frame) -> str:
        if code.is_kernel(frame):
            return f"kernel {self._mover.plan.launches[self._mover.thread.launch].kernel}"
        return str(frame.name())

    def _show_output(self) -> None:
        """A rerun prints the same again, and what was seen of that is left out."""
        for name, seen in self._seen.items():
            size = self._seen[name] = os.path.getsize(name)
            with Path(name).open("rb") as file:
                file.seek(max(seen, size - MOST_PRINTED_BYTES))
                lines = file.read().decode(errors="replace").expandtabs().splitlines()
            if len(lines) > MOST_PRINTED_LINES:
                print("| ...")
            for line in lines[-MOST_PRINTED_LINES:]:
                print(f"| {terminal.printable(line)}")


def _place(frame: gdb.Frame) -> str:
    line = frame.find_sal()
    return f"{os.path.basename(line.symtab.filename)}:{line.line}"


def _shortened(value: gdb.Value) -> str:
    try:
        return str(value.format_string(max_elements=16))
    except gdb.error as error:
        return f"<{error}>"


class Referred:
    """simcc makes a reference of each __shared__ and __device__ variable. This prints the value."""

    def __init__(self, value: gdb.Value) -> None:
        self._value = value

    def to_string(self) -> gdb.Value:
        return self._value


def printer_for(mover: Mover, value: gdb.Value) -> Referred | None:
    if value.type.strip_typedefs().code != gdb.TYPE_CODE_REF:
        return None
    value = value.referenced_value()
    kind = value.type.strip_typedefs()
    if kind.code == gdb.TYPE_CODE_ARRAY and kind.sizeof == 0 and mover.thread != HOST:
        # An extern __shared__ array has its size from the launch.
        count = mover.plan.launches[mover.thread.launch].shared_bytes // kind.target().sizeof
        value = value.address.cast(kind.target().array(count - 1).pointer()).dereference()
    return Referred(value)


class EditorsFrame(FrameDecorator):
    def __init__(self, base: FrameDecorator, screen: Screen, in_kernel: bool) -> None:
        super().__init__(base)
        self._screen, self._in_kernel = screen, in_kernel

    def function(self) -> str:
        return f"{self._screen.name_of(self.inferior_frame())}, {self._screen.who()}"

    def filename(self) -> str:
        return str(self.inferior_frame().find_sal().symtab.fullname())

    def frame_args(self) -> list[SymValueWrapper]:
        return []

    def frame_locals(self) -> list[SymValueWrapper]:
        """By name, since gdb would leave out the symbols that are not locals."""
        frame = self.inferior_frame()
        names = [*BUILT_IN * self._in_kernel, *(symbol.name for symbol in code.variables(frame))]
        return [SymValueWrapper(name, frame.read_var(name)) for name in dict.fromkeys(names)]


class EditorsFilter:
    """Gives an editor the student's frames alone, with threadIdx among their variables."""

    name, priority, enabled = "lenet-labs", 100, True

    def __init__(self, mover: Mover, screen: Screen) -> None:
        self._mover, self._screen = mover, screen

    def filter(self, frames: Iterable[FrameDecorator]) -> Iterator[FrameDecorator]:
        students = self._mover.code.frames()
        for frame in frames:
            if not students:
                yield frame
            elif frame.inferior_frame() in students:
                yield EditorsFrame(frame, self._screen, self._mover.thread != HOST)
                if frame.inferior_frame() == students[-1]:
                    return
