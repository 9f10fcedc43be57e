"""An answer is an exercise's file, with the student's own headers that it includes."""

import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from lenet_labs import catalogue, files
from lenet_labs.catalogue import Exercise

MAX_HEADERS = 100

_INCLUDE = re.compile(r'^[ \t]*#[ \t]*include[ \t]*["<]([^">\n\0]{1,200})[">]', re.MULTILINE)


class Part(NamedTuple):
    place: Path  # where it would lie in a workspace
    path: Path  # where it does lie
    text: str


def gather(
    exercise: Exercise, path: Path, text: str, read: Callable[[Path], str | None]
) -> list[Part]:
    """The exercise's file, which is at `path`, comes first. `read` gives None for no such file.

    A header is looked for beside the file that includes it, then beside the exercise, and never
    outside what would be the workspace.
    """
    folder = exercise.relative_path.parent
    parts = [Part(exercise.relative_path, path, text)]
    tried = {exercise.relative_path, catalogue.lab_of(exercise).header}
    for part in parts:  # it grows as we go
        for name in _INCLUDE.findall(part.text):
            for start in (part.place.parent, folder):
                place = Path(os.path.normpath(start / name))
                if place in tried or place.is_absolute() or ".." in place.parts:
                    continue
                tried.add(place)
                found = Path(os.path.normpath(path.parent / os.path.relpath(place, folder)))
                if len(parts) <= MAX_HEADERS and (header := read(found)) is not None:
                    parts.append(Part(place, found, header))
    return parts


def on_disk(exercise: Exercise, path: Path) -> list[Part]:
    def read(header: Path) -> str | None:
        return files.read_text(header) if os.path.isfile(header) else None

    return gather(exercise, path.absolute(), files.read_text(path), read)
