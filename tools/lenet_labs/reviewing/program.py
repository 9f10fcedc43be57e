"""Finds the programs among a student's sources, each with the files that it may be built from."""

import itertools
import operator
import os
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from lenet_labs import prerequisites
from lenet_labs.reviewing.source import Source

MAX_HELPERS = 30
MAX_FILES = 200

_STAGED = re.compile(r"(?:^|/)(?P<number>\d+)/[^/]+$")

# Gives the file that a source's #include names, with its quotes or its angle brackets.
Finder = Callable[[Source, str], Source | None]


@dataclass(frozen=True)
class Program:
    """Its files are known by their numbers, which are the same wherever a copy of it is found."""

    sources: tuple[Source, ...]  # the first has `main`
    texts: tuple[str, ...]  # for the compiler: each #include names a file's staged place
    included: tuple[tuple[int, ...], ...]  # by each file itself
    helpers: tuple[int, ...]  # those that may define what it lacks, the likeliest first

    @property
    def path(self) -> PurePosixPath:
        return self.sources[0].path

    @property
    def staged(self) -> dict[str, str]:
        """Each file's text, by a place that has nothing in it to trouble a compiler."""
        return {self.place(number): text for number, text in enumerate(self.texts)}

    @property
    def opens_files(self) -> bool:
        return any(source.opens_files for source in self.sources)

    def place(self, number: int) -> str:
        return _place(number, self.sources[number])

    def number_of(self, staged_path: object) -> int | None:
        """Of a file that the compiler or the simulator names."""
        found = _STAGED.search(str(staged_path))
        number = int(found["number"][:9]) if found else len(self.sources)
        return number if number < len(self.sources) else None

    def with_includes(self, numbers: Iterable[int]) -> list[int]:
        found = list(numbers)
        for number in found:
            found += [each for each in self.included[number] if each not in found]
        return found


def _place(number: int, source: Source) -> str:
    return f"{number}/{re.sub(r'[^A-Za-z0-9_.]', '_', source.path.name)[-100:]}"


def _shared(first: Sequence[str], second: Sequence[str]) -> int:
    """How many names they both start with."""
    return sum(1 for _ in itertools.takewhile(bool, map(operator.eq, first, second)))


def distance(folder: PurePosixPath, path: PurePosixPath) -> tuple[int, int]:
    """The folders to go up, and then down, from `folder` to the file at `path`."""
    shared = _shared(folder.parts, path.parent.parts)
    return len(folder.parts) - shared, len(path.parent.parts) - shared


def included_path(
    source: Source, quoted: str, namesakes: Callable[[str], Sequence[PurePosixPath]]
) -> PurePosixPath | None:
    """The student's build may have had -I, another folder, or a system that ignores case."""
    name = PurePosixPath(quoted[1:-1].replace("\\", "/"))
    is_standard = name.name.startswith("cuda") or any(
        (prefix / "include" / Path(name)).exists() for prefix in prerequisites.prefixes()
    )
    if quoted.startswith("<") and (is_standard or not name.suffix):
        return None
    exact = PurePosixPath(os.path.normpath(source.path.parent / name))

    def unlikeness(path: PurePosixPath) -> tuple[object, ...]:
        shared = _shared(path.parts[::-1], name.parts[::-1])
        return path != exact, -shared, distance(source.path.parent, path), path

    others = [path for path in namesakes(name.name) if path != source.path]
    return min(others, key=unlikeness, default=None)


def _with_includes(source: Source, find: Finder) -> list[Source]:
    found = [source]
    for each in found:
        for include in each.includes:
            header = find(each, include["name"])
            if header and header not in found and len(found) < MAX_FILES:
                found.append(header)
    return found


def _helpers(main: Source, others: Sequence[Source], find: Finder) -> list[Source]:
    """Files with no `main` that seem to define something that the program only uses."""
    own = _with_includes(main, find)
    defined = frozenset({"if", "for", "while", "switch"}).union(*(each.functions for each in own))
    nearest = sorted(others, key=lambda each: distance(main.path.parent, each.path))
    helpers: list[Source] = []
    users = list(own)
    for user in users:
        for other in nearest:
            is_wanted = (
                (other.functions & user.words) - defined
                or other.words & user.extern_variables
                or (not user.is_compiled and other.path.stem == user.path.stem)
            )
            if is_wanted and other not in own + helpers and len(helpers) < MAX_HELPERS:
                helpers.append(other)
                users += [each for each in _with_includes(other, find) if each not in users]
    stems = {each.path.stem for each in users if not each.is_compiled}
    return sorted(
        helpers,
        key=lambda each: (distance(main.path.parent, each.path), each.path.stem not in stems),
    )


def assemble(main: Source, sources: Sequence[Source], find: Finder) -> Program:
    helpers = _helpers(main, [each for each in sources if each.is_compiled and not each.main], find)
    parts = [part for unit in (main, *helpers) for part in _with_includes(unit, find)]
    numbers = {source: number for number, source in enumerate(dict.fromkeys(parts))}
    texts, included = [], []
    for source in numbers:
        text, headers = source.text, []
        for include in reversed(source.includes):
            header = find(source, include["name"])
            if header and header in numbers:
                start, end = include.span("name")
                text = f'{text[:start]}"../{_place(numbers[header], header)}"{text[end:]}'
                headers.append(numbers[header])
        texts.append(text + "\n")
        included.append(tuple(reversed(headers)))
    return Program(
        tuple(numbers), tuple(texts), tuple(included), tuple(numbers[each] for each in helpers)
    )
