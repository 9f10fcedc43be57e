"""What gdb is told of a program. gdb's own Python reads this too, so it needs no other library."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from lenet_labs.errors import UserError

ORIGIN = (0, 0, 0)
# What each of our commands in gdb prints first and last, for editor_link.py.
COMMAND_BEGINS, COMMAND_ENDS = "lenet-labs: begin", "lenet-labs: end"


class Thread(NamedTuple):
    """Its block and thread are numbers, counted x first. Threads start in this order."""

    launch: int
    block: int
    thread: int


HOST = Thread(-1, 0, 0)


def spelled(index: Sequence[int]) -> str:
    return f"({','.join(map(str, index))})"


@dataclass(frozen=True)
class Launch:
    number: int
    kernel: str
    grid: Sequence[int]
    block: Sequence[int]
    shared_bytes: int  # those between <<< and >>>
    line: int
    moment: int

    def has(self, block: Sequence[int], thread: Sequence[int]) -> bool:
        return _fits(block, self.grid) and _fits(thread, self.block)

    def thread_at(self, block: Sequence[int] = ORIGIN, thread: Sequence[int] = ORIGIN) -> Thread:
        for name, index, sizes in (("block", block, self.grid), ("thread", thread, self.block)):
            if not _fits(index, sizes):
                raise UserError(
                    f"This launch of {self.kernel} has no {name} {spelled(index)}. Its {name}s "
                    f"go from {spelled(ORIGIN)} to {spelled([size - 1 for size in sizes])}."
                )
        return Thread(self.number, _number(block, self.grid), _number(thread, self.block))

    def indices(self, thread: Thread) -> tuple[Sequence[int], Sequence[int]]:
        """Its blockIdx and threadIdx."""
        return _index(thread.block, self.grid), _index(thread.thread, self.block)


@dataclass(frozen=True)
class Goal:
    """Where to stop: at a moment, in an endless loop, or else at the thread's first line."""

    why: str
    thread: Thread
    moment: int = 0  # see common/sim/runtime/debugger.hpp
    is_endless: bool = False


@dataclass(frozen=True)
class Plan:
    goal: Goal
    chosen: Thread | None  # to start in, in place of the goal
    launches: dict[int, Launch]
    module: str  # the program or library that has the student's code
    first_function: str
    outputs: list[str]  # the files that it prints into
    for_editor: bool


def find_launch(launches: dict[int, Launch], number: int | None) -> Launch:
    """That one, or the first."""
    if not launches:
        raise UserError("This run starts no kernel, so it has no CUDA thread to go to.")
    if number is not None and number not in launches:
        raise UserError(f"There is no kernel {number}. `info cuda kernels` lists them, in gdb.")
    return launches[min(launches) if number is None else number]


def _fits(index: Sequence[int], sizes: Sequence[int]) -> bool:
    return all(index[axis] < size for axis, size in enumerate(sizes))


def _number(index: Sequence[int], sizes: Sequence[int]) -> int:
    return sum(each * math.prod(sizes[:axis]) for axis, each in enumerate(index))


def _index(number: int, sizes: Sequence[int]) -> Sequence[int]:
    return [number // math.prod(sizes[:axis]) % size for axis, size in enumerate(sizes)]
