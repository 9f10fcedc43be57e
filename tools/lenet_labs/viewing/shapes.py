"""Guesses the shape of a program's buffers: cudaMalloc is told only how many bytes they have."""

import itertools
import math
import re
from collections import Counter, defaultdict

from lenet_labs.viewing.trace import ATOMIC, HOST, Record, Trace

MOST_EVENTS = 50_000
NAME_OF_A_WIDTH = re.compile(r"width|col|^w$|^nx$", re.IGNORECASE)
NAME_OF_A_HEIGHT = re.compile(r"height|row|^h$|^ny$", re.IGNORECASE)

Walks = dict[tuple[int, int], list[int]]  # for a place in the code and a thread, the cells in order


def guess(trace: Trace) -> dict[int, list[int]]:
    """For each buffer that the first recorded block of some launch touches."""
    shapes: dict[int, list[int]] = {}
    for (place, buffer), walks in _walks(trace).items():
        launch = trace.launches[place]
        if len(shapes.get(buffer, ())) < 2:
            size, space = trace.buffers[buffer]["size"], trace.buffers[buffer]["space"]
            down, along = _strides(walks, launch)
            # A tile has sizes of its own, and rows only if the block has.
            is_tile = space == "shared"
            shapes[buffer] = shape_of(
                size, *(({}, down, []) if is_tile else (_sizes(launch), down, along))
            )
    return shapes


def shape_of(size: int, sizes: dict[str, int], down: list[int], along: list[int]) -> list[int]:
    """`sizes` are a launch's whole numbers. The strides `down` lead from a thread to the one below
    it, and those `along` to its neighbour, or to its own next cell.

    Names count for most, since a wrong stride may be the very bug that is being looked for.
    """

    def divide(lengths: list[int], whole: int = size) -> list[int]:
        return [length for length in lengths if 1 < length < whole and whole % length == 0]

    def named(pattern: re.Pattern[str]) -> list[int]:
        return [value for name, value in sizes.items() if pattern.search(name)]

    values = list(sizes.values())
    widths = [
        *divide([width for width in named(NAME_OF_A_WIDTH) if size // width in values]),
        *divide(down),
        *divide([stride for stride in along if stride in values]),
        *divide([width for width in reversed(values) if size // width in values]),
        *divide(named(NAME_OF_A_WIDTH)),
        *divide([stride for stride in along if stride * stride == size]),
    ]
    if not widths:
        return [size]
    rows = size // widths[0]
    heights = [] if rows in values else divide(named(NAME_OF_A_HEIGHT), rows)
    return [rows // heights[0], heights[0], widths[0]] if heights else [rows, widths[0]]


def _sizes(launch: Record) -> dict[str, int]:
    numbers = {each["name"]: each["value"] for each in launch["arguments"] if "buffer" not in each}
    return {name: int(n) for name, n in numbers.items() if n and n > 1 and n == int(n)}


def _walks(trace: Trace) -> dict[tuple[int, int], Walks]:
    """For a launch and a buffer, those of the first thread and of its two neighbours."""
    threads = {0, 1, *(launch["block"][0] for launch in trace.launches)}
    firsts = [min(launch["whole_blocks"], default=0) for launch in trace.launches]
    accesses = (
        event
        for event in trace.where("thread", threads)
        if event.deed <= ATOMIC and event.launch != HOST and event.block == firsts[event.launch]
    )
    walks: dict[tuple[int, int], Walks] = defaultdict(lambda: defaultdict(list))
    for event in itertools.islice(accesses, MOST_EVENTS):
        walks[event.launch, event.subject][event.line, event.thread].append(event.cell)
    return walks


def _strides(walks: Walks, launch: Record) -> tuple[list[int], list[int]]:
    """Those down and those along, the commonest first."""
    down: Counter[int] = Counter()
    along: Counter[int] = Counter()
    for (line, thread), cells in walks.items():
        if thread == 0:
            along.update(abs(after - before) for before, after in itertools.pairwise(cells))
        elif first := walks.get((line, 0)):
            (down if thread == launch["block"][0] else along)[abs(cells[0] - first[0])] += 1
    del along[math.prod(launch["grid"] + launch["block"])]  # that of a grid-stride loop
    return [stride for stride, _ in down.most_common()], [each for each, _ in along.most_common()]
