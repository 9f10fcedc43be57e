"""Results go to standard output, all else to standard error, and colour only to a terminal."""

import os
import shutil
import sys
from collections.abc import Iterable, Iterator
from typing import Literal, TextIO, TypeVar

Item = TypeVar("Item")

Style = Literal["bold", "dim", "red", "green", "yellow", "cyan"]

_CODES: dict[Style, int] = {"bold": 1, "dim": 2, "red": 31, "green": 32, "yellow": 33, "cyan": 36}


def is_interactive(stream: TextIO) -> bool:
    return stream.isatty() and os.environ.get("TERM") != "dumb"


def wants_colour(stream: TextIO) -> bool:
    return is_interactive(stream) and not os.environ.get("NO_COLOR")


def paint(text: str, style: Style, stream: TextIO | None = None) -> str:
    """`text` in `style`, if `stream` (standard output by default) shows colour."""
    return f"\033[{_CODES[style]}m{text}\033[0m" if wants_colour(stream or sys.stdout) else text


def note(message: str) -> None:
    """A line of progress or advice."""
    sys.stdout.flush()  # keeps the order when both streams go to one file
    print(message, file=sys.stderr, flush=True)


def status(text: str) -> None:
    """A line that the next one overwrites, on a terminal only. An empty one clears it."""
    if is_interactive(sys.stderr):
        width = shutil.get_terminal_size().columns - 1
        print(f"\r\033[K{text[:width]}", end="", file=sys.stderr, flush=True)


def printable(text: str) -> str:
    """Text from a user's file, kept to one line that cannot steer the terminal."""
    return "".join(character if character.isprintable() else "?" for character in text)


class ProgressBar:
    """Away from a terminal, it writes a line at each tenth."""

    WIDTH = 30

    def __init__(self, description: str) -> None:
        self._description = description
        self._tenths = 0

    def show(self, done: int, total: int) -> None:
        if is_interactive(sys.stderr):
            bar = f"{'#' * (self.WIDTH * done // total):.<{self.WIDTH}}"
            status(f"{self._description} [{bar}] {done} of {total}" if done < total else "")
        elif 10 * done // total > self._tenths:
            self._tenths = 10 * done // total
            note(f"{self._description}: {done} of {total}")


def track(items: Iterable[Item], total: int, description: str) -> Iterator[Item]:
    bar = ProgressBar(description)
    for done, item in enumerate(items, start=1):
        yield item
        bar.show(done, total)


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"
