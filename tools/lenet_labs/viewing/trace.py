"""A run's trace, as the simulator writes it. <sim/trace.hpp> has the layout of an event."""

import array
import struct
from collections.abc import Container, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from lenet_labs import files

Record = dict[str, Any]

EVENT = struct.Struct("<diIIHHHHHBB")
HOST = 0xFFFF  # in the place of a launch
READ, WRITE, ATOMIC = range(3)  # the deeds that are accesses

# The type and the offset of each field that is read as a column.
_COLUMNS = {
    "value": ("Q", 0),  # its bits
    "cell": ("i", 8),
    "thread": ("H", 20),
    "launch": ("H", 22),
    "line": ("H", 24),
}
VALUE_BYTES = 8


class Event(NamedTuple):
    value: float
    cell: int
    turn: int
    block: int
    thread: int
    launch: int  # this and the next two are places in the trace's lists
    line: int
    subject: int
    interval: int
    deed: int
    flags: int


class Block(NamedTuple):
    launch: int  # its number in the run
    number: int  # x counts fastest, then y, then z


@dataclass(frozen=True)
class Trace:
    launches: list[Record]
    buffers: list[Record]
    lines: list[Record]
    variables: list[str]
    events: bytes

    @classmethod
    def read(cls, path: Path) -> "Trace":
        """An empty one, if the program was killed before it could write."""
        if not path.exists():
            return cls([], [], [], [], b"")
        lists = files.read_json(path)
        events = path.with_name(f"{path.name}.events").read_bytes()
        return cls(lists["launches"], lists["buffers"], lists["lines"], lists["variables"], events)

    def column(self, field: str) -> list[int]:
        code, offset = _COLUMNS[field]
        width = struct.calcsize(code)
        numbers: memoryview = memoryview(self.events).cast(code)  # type: ignore[call-overload]
        return numbers[offset // width :: EVENT.size // width].tolist()

    def where(self, field: str, values: Container[int]) -> Iterator[Event]:
        """Looks down one column, since a million events take too long to unpack."""
        for place, value in enumerate(self.column(field)):
            if value in values:
                yield Event._make(EVENT.unpack_from(self.events, place * EVENT.size))

    def whole_blocks(self) -> set[Block]:
        return {
            Block(launch["number"], number)
            for launch in self.launches
            for number in launch["whole_blocks"]
        }

    def by_columns(self) -> bytes:
        """In an order that compresses well, since like follows like.

        First come the values, those of one place in the code together. Then comes the next byte of
        every event, then the one after that, and so on.
        """
        values = [array.array("Q") for _ in self.lines]
        for line, value in zip(self.column("line"), self.column("value"), strict=True):
            values[line].append(value)
        rest = [self.events[byte :: EVENT.size] for byte in range(VALUE_BYTES, EVENT.size)]
        return b"".join([*values, *rest])


def is_stand_in(launch: Record) -> bool:
    return bool(launch["kernel"] == "standIn")


def block_at(launch: Record, index: list[int]) -> Block | None:
    """None if the launch's grid has no such block."""
    (x, y, z), (width, height, depth) = index, launch["grid"]
    if x < width and y < height and z < depth:
        return Block(launch["number"], (z * height + y) * width + x)
    return None
