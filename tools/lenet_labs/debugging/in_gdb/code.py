"""The student's frames, lines and variables, without the simulator's and those that simcc adds."""

import itertools
import os
import re
from collections.abc import Iterator

import gdb

from lenet_labs.debugging.plan import Plan

LIBRARY_FOLDERS = re.compile(
    r"/usr/include/|/include/c\+\+/|/lib/(gcc|clang)/|/common/sim/|/sim/include/"
)
HIDDEN_NAMES = ("cuda_sim_", "__")
DEEPEST_STACK = 200  # endless recursion leaves a million frames


class Code:
    def __init__(self, plan: Plan) -> None:
        self._module = os.path.realpath(plan.module)
        self._kernels = {launch.kernel for launch in plan.launches.values()}

    def frames(self) -> list[gdb.Frame]:
        """The innermost first."""
        return [frame for frame in _stack() if self.is_students(frame) and not self.launches(frame)]

    def is_students(self, frame: gdb.Frame) -> bool:
        return self._is_students_file(frame.find_sal().symtab)

    def launches(self, frame: gdb.Frame) -> bool:
        """simcc leaves a kernel's name to a host function, which hands the body to runKernel."""
        callee = frame.newer()
        is_under_way = callee is not None and "cuda_sim::runKernel<" in (callee.name() or "")
        return is_under_way or self._is_kernel_name(frame.name() or "")

    def first_lines(self) -> set[int]:
        """An address for each function that was compiled along with one on the stack."""
        files = {}
        for frame in filter(self.is_students, _stack()):
            unit = frame.find_sal().symtab
            symbols = itertools.chain(unit.global_block(), unit.static_block())
            for file in (unit, *(symbol.symtab for symbol in symbols if symbol.is_function)):
                files[file.filename] = file
        functions = {
            function.start: function
            for file in filter(self._is_students_file, files.values())
            for entry in file.linetable()
            if (function := function_at(entry.pc))
        }
        return {
            first_line(function)
            for function in functions.values()
            if self._is_students_file(function.function.symtab)
            and not self._is_kernel_name(function.function.name)
        }

    def _is_kernel_name(self, name: str) -> bool:
        plain = re.split(r"[<(]", name.replace("(anonymous namespace)", ""))[0]
        return plain.split("::")[-1] in self._kernels and "operator()" not in name

    def _is_students_file(self, file: gdb.Symtab | None) -> bool:
        if file is None or os.path.realpath(file.objfile.filename) != self._module:
            return False
        return file.filename.endswith(".cu") or not LIBRARY_FOLDERS.search(file.fullname())


def is_kernel(frame: gdb.Frame) -> bool:
    """Whether this is the body of a __global__ function."""
    caller = frame.older()
    return caller is not None and (caller.name() or "").startswith("cuda_sim::Thread<")


def is_in_library(frame: gdb.Frame) -> bool:
    return re.match(r"[^(<]*\b(std|sim|cuda_sim)::", frame.name() or "") is not None


def lines_of(frame: gdb.Frame) -> list[gdb.Symtab_and_line]:
    """Each piece of a line in the frame's function."""
    function = function_at(frame.pc())
    return _lines(function) if function else []


def ends_of(frame: gdb.Frame) -> set[int]:
    """Its closing brace. simcc gives a kernel a nop there, which still has its locals."""
    *others, last = lines_of(frame)
    decode = frame.architecture().disassemble
    on_its_line = (other.pc for other in others if other.line == last.line)
    return {last.pc, *(pc for pc in on_its_line if decode(pc)[0]["asm"].startswith("nop"))}


def first_line(function: gdb.Block) -> int:
    """The address that follows the setting up of its arguments."""
    opening, *rest = _lines(function)
    body = [line for line in rest if line.line != opening.line] or rest or [opening]
    return int(body[0].pc)


def variables(frame: gdb.Frame) -> list[gdb.Symbol]:
    """Its arguments, then the locals that it has come to."""
    found: dict[str, gdb.Symbol] = {}
    for block in reversed(list(_scopes(frame))):
        for symbol in sorted(block, key=lambda symbol: symbol.line):
            is_shown = symbol.is_argument or (symbol.is_variable and _exists(symbol, block, frame))
            if is_shown and symbol.name and not symbol.name.startswith(HIDDEN_NAMES):
                found[symbol.name] = symbol
    return list(found.values())


def _exists(symbol: gdb.Symbol, block: gdb.Block, frame: gdb.Frame) -> bool:
    """Of those declared on this very line, only one that opens its scope, as a loop's counter."""
    line = frame.find_sal().line
    opens_scope = gdb.find_pc_line(block.start).line == line and frame.pc() > block.start
    return bool(symbol.line < line or (symbol.line == line and opens_scope))


def _scopes(frame: gdb.Frame) -> Iterator[gdb.Block]:
    block = frame.block()
    while block.function is None:
        yield block
        block = block.superblock
    yield block


def _stack() -> Iterator[gdb.Frame]:
    if not gdb.selected_inferior().pid:
        return
    frame = gdb.newest_frame()
    for _ in range(DEEPEST_STACK):
        yield frame
        try:
            frame = frame.older()
        except gdb.error:  # the program has overwritten its stack
            return
        if frame is None:
            return


def function_at(address: int) -> gdb.Block | None:
    """The outermost, where one is inlined in another. A lambda has code of its own."""
    function, block = None, gdb.block_for_pc(address)
    while block is not None:
        if block.function and block.start <= address < block.end:
            function = block
        block = block.superblock
    return function


def _lines(function: gdb.Block) -> list[gdb.Symtab_and_line]:
    lines, address = [], function.start
    while address < function.end and (line := gdb.find_pc_line(address)).last:
        lines.append(line)
        address = line.last + 1
    return lines
