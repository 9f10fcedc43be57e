"""The user's files that a page shows."""

import os
from collections.abc import Iterable
from pathlib import Path

from lenet_labs import files, paths
from lenet_labs.viewing.trace import Record

MAX_BYTES = 2 << 20
NOT_SHOWN = -1


class Sources:
    def __init__(self, given: Iterable[Path], *, may_grow: bool) -> None:
        """With `may_grow`, any other file in which the run has a line is added, as a header."""
        self.paths = list(dict.fromkeys(path.resolve() for path in given))
        self._may_grow = may_grow

    def place(self, entry: Record) -> Record:
        """The "file" and "line" of `entry`, with the file's number in place of its name."""
        path = Path(os.path.realpath(entry.get("file", "")))
        if self._may_grow and path not in self.paths and _is_readable(path):
            self.paths.append(path)
        number = self.paths.index(path) if path in self.paths else NOT_SHOWN
        return {"file": number, "line": entry.get("line", 0)}

    def describe(self) -> list[Record]:
        """A folder is named only to tell two files apart, since a page may be passed on."""
        names = [path.name for path in self.paths]
        return [
            {
                "name": path.name if names.count(path.name) == 1 else paths.display(path),
                "text": files.read_text(path),
            }
            for path in self.paths
        ]


def _is_readable(path: Path) -> bool:
    return os.path.isfile(path) and os.access(path, os.R_OK) and path.stat().st_size <= MAX_BYTES
