"""The commands that a student types. Those that gdb has too are replaced by ours."""

import functools
import pickle
import re
from collections.abc import Callable
from pathlib import Path

import gdb

from lenet_labs.debugging.in_gdb import code, screen
from lenet_labs.debugging.in_gdb.moves import Mover
from lenet_labs.debugging.in_gdb.simulator import Event
from lenet_labs.debugging.plan import (
    COMMAND_BEGINS,
    COMMAND_ENDS,
    HOST,
    ORIGIN,
    Plan,
    find_launch,
    spelled,
)
from lenet_labs.errors import UserError

SETTINGS = (
    "set confirm off",
    "set pagination off",
    "set breakpoint pending off",
    "set print thread-events off",
    "set print inferior-events off",
    "set print frame-info source-line",
    # The simulator turns these into findings, and gdb stops at those.
    "handle SIGSEGV SIGBUS SIGFPE SIGILL SIGABRT SIGPROF nostop noprint pass",
)

GUIDE = """\
  print EXPRESSION   such as threadIdx, or data[0]@8 for 8 elements     info locals
  next, step         run one line of this thread; step enters calls     list
  break LINE         then `continue` runs until this thread gets there  backtrace
  cuda thread (3,1,0)   or   cuda block (1,0,0) thread (0,0,0)          go to another thread
  restart            this thread again, from its first line             run: all of it again
  help cuda          this list                                          quit"""

MOST_LAUNCHES = 40
_CHOICE = re.compile(r"\s*(kernel|block|thread)\s*(\([^()]*\)|[\d,]+)?\s*")


class Command(gdb.Command):
    def __init__(self, name: str, action: Callable[[str], None], plan: Plan) -> None:
        self.__doc__ = f"{action.__doc__}\n{GUIDE}" if name == "cuda" else action.__doc__
        super().__init__(name, gdb.COMMAND_USER)
        self._action, self._plan = action, plan

    def invoke(self, argument: str, _from_terminal: bool) -> None:
        self._tell_editor(COMMAND_BEGINS)
        try:
            self._action(argument.strip())
        except (UserError, gdb.error) as error:
            raise gdb.GdbError(str(error)) from None  # which gdb shows without a traceback
        finally:
            self._tell_editor(COMMAND_ENDS)

    def _tell_editor(self, mark: str) -> None:
        if self._plan.for_editor:
            gdb.write(f"{mark}\n")


class Session:
    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.mover = Mover(plan)
        self.screen = screen.Screen(self.mover)
        self._thread = HOST  # the last that it stopped in
        self._is_new = True

    def run(self, _: str) -> None:
        """Start again, and run to where it goes wrong, or to a breakpoint before that."""
        if self._is_new and self.plan.chosen:
            self.mover.go_to(self.plan.chosen)
            self._show(in_full=True, why="This is the first line of the thread that you chose.")
        else:
            self.mover.run_to_goal()
            self._show(in_full=True, why=self.plan.goal.why)
        if self._is_new:
            typed = "In the Debug Console, type -exec before each of these:\n"
            print(f"\n{typed * self.plan.for_editor}{GUIDE}")
        self._is_new = False

    def restart(self, _: str) -> None:
        """Go back to the first line of this thread."""
        self.mover.go_to(self._thread)
        self._show(in_full=True)

    def continue_(self, count: str) -> None:
        """Run until a breakpoint in this thread or on the host, or until it goes wrong."""
        for _ in range(_number(count)):
            self.mover.go_on()
            if self.mover.simulator.event is not Event.USERS_BREAKPOINT:
                break
        self._show()

    def next(self, count: str) -> None:
        """Run one line of this thread, or as many as you give."""
        self._repeat(count, self.mover.step)

    def step(self, count: str) -> None:
        """As `next`, but go into the functions of your own that the line calls."""
        self._repeat(count, functools.partial(self.mover.step, into_calls=True))

    def finish(self, _: str) -> None:
        """Run to the end of this function."""
        self._repeat("", self.mover.finish)

    def until(self, place: str) -> None:
        """Run this thread to the line that you give or, with none, to a later line."""
        if place:
            self.mover.advance(place)
        else:
            self.mover.step(only_forward=True)
        self._show()

    def cuda(self, words: str) -> None:
        """Go to the first line of another CUDA thread."""
        chosen = _choices(words)
        if not chosen:
            print(self._describe_focus())
            return
        current = None if self._thread == HOST else self._thread.launch
        launch = find_launch(self.plan.launches, chosen.get("kernel", [current])[0])
        block, thread = self.mover.indices if launch.has(*self.mover.indices) else (ORIGIN, ORIGIN)
        self.mover.go_to(launch.thread_at(chosen.get("block", block), chosen.get("thread", thread)))
        self._show(in_full=True)

    def info_cuda(self, _: str) -> None:
        """List the launches. `cuda kernel N` goes to one."""
        launches = list(self.plan.launches.values())
        for launch in launches[:MOST_LAUNCHES]:
            print(
                f"{'*' if launch.number == self._thread.launch else ' '} kernel {launch.number}: "
                f"{launch.kernel}, grid {spelled(launch.grid)}, block {spelled(launch.block)}, "
                f"launched on line {launch.line}"
            )
        if len(launches) > MOST_LAUNCHES:
            print(f"  and so on, up to kernel {launches[-1].number}")
        elif not launches:
            print("This run starts no kernel.")

    def info_locals(self, _: str, *, arguments: bool = False) -> None:
        """Show the variables of this function."""
        frame = gdb.selected_frame()
        symbols = code.variables(frame) if self.mover.code.is_students(frame) else []
        symbols = [symbol for symbol in symbols if symbol.is_argument == arguments]
        self.screen.show_variables(symbols)
        if not symbols:
            print("No arguments." if arguments else "No locals yet.")

    def info_args(self, _: str) -> None:
        """Show the arguments of this function."""
        self.info_locals("", arguments=True)

    def backtrace(self, _: str) -> None:
        """List the calls that led here."""
        if not self.mover.code.frames():
            raise UserError("No function of yours runs now.")
        self.screen.show_stack()

    def up(self, count: str, direction: int = 1) -> None:
        """Look at the function that called this one."""
        frames, selected = self.mover.code.frames(), gdb.selected_frame()
        index = frames.index(selected) + direction * _number(count) if selected in frames else 0
        if not 0 <= index < len(frames):
            raise UserError("There is no function of yours further that way.")
        self.screen.show_frame(frames[index])

    def down(self, count: str) -> None:
        """Look at the function that this one called."""
        self.up(count, direction=-1)

    def _repeat(self, count: str, move: Callable[[], None]) -> None:
        for _ in range(_number(count)):
            move()
            self._show()
            if self.mover.simulator.event is not Event.OUR_BREAKPOINT:
                break

    def _show(self, *, in_full: bool = False, why: str = "") -> None:
        if self.mover.simulator.is_alive:
            self._thread = self.mover.thread
        self.screen.show_stop(in_full=in_full, why=why)

    def _describe_focus(self) -> str:
        if self.mover.thread == HOST:
            return "No CUDA thread runs now. `cuda thread (0,0,0)` goes to one."
        return f"kernel {self.mover.thread.launch}, {self.screen.who()}"


def _number(count: str) -> int:
    if not re.fullmatch(r"[0-9]*", count):
        raise UserError(f"`{count}` is not a number of times.")
    return int(count or 1)


def _choices(words: str) -> dict[str, list[int]]:
    """As cuda-gdb takes them: `block (1,0,0) thread 3`. A name alone chooses nothing."""
    chosen = {name: text.strip("()").split(",") for name, text in _CHOICE.findall(words) if text}
    are_indices = all(
        len(parts) <= 3 and all(part.strip().isdecimal() for part in parts)
        for parts in chosen.values()
    )
    if _CHOICE.sub("", words) or not are_indices:
        raise UserError("Write it as `cuda thread (3,1,0)` or `cuda block (1,0,0) thread (0,0,0)`.")
    return {name: [*map(int, parts), 0, 0][:3] for name, parts in chosen.items()}


def install(plan_file: str) -> None:
    for setting in SETTINGS:
        gdb.execute(setting, to_string=True)
    session = Session(pickle.loads(Path(plan_file).read_bytes()))
    same_names = "run restart next step finish until backtrace up down cuda"
    actions = {name: getattr(session, name) for name in same_names.split()}
    actions |= {"start": session.run, "advance": session.until, "continue": session.continue_}
    actions |= {
        f"info {what}": getattr(session, f"info_{what}") for what in ("locals", "args", "cuda")
    }
    for name, action in actions.items():
        Command(name, action, session.plan)
    if session.plan.for_editor:
        frame_filter = screen.EditorsFilter(session.mover, session.screen)
        gdb.frame_filters[frame_filter.name] = frame_filter
    else:  # an editor unfolds an array by itself
        gdb.pretty_printers.append(functools.partial(screen.printer_for, session.mover))
