"""The labs and their exercises, in order, as each lab's lab.toml lists them.

A private lab is an instructor's own, in a folder outside the course. private.py has the rest.
"""

import functools
import re
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from lenet_labs import files, paths
from lenet_labs.errors import UserError
from lenet_labs.workspace.marker import Marker

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib

TRACKS = ("core", "training", "fast", "bonus")
PRIVATE = "private"  # the folder in a workspace's archive that holds its private labs
# The line of a lab's exercises.hpp that stands for its signatures.
DECLARATIONS = re.compile(r'^#include "\w*functions\.hpp".*\n?', re.MULTILINE)

_SOURCES = (".cpp", ".hpp", ".h")
_COMMENT = re.compile(r"//.*")
_DECLARATION = re.compile(r"[\w\s*]+?\b(\w+)\((.*)\)", re.DOTALL)
_PARAMETER = re.compile(r"[\w\s*]+[\s*](\w+)")


class Function(NamedTuple):
    declaration: str
    name: str
    parameters: tuple[str, ...]  # their names


class Timing(NamedTuple):
    """The case at which an answer's time is estimated, and what it is compared with."""

    sizes: tuple[tuple[str, int], ...]
    solution_ms: float
    solution_flops: float
    targets_ms: tuple[float, ...]  # each earns a part of the points


@dataclass(frozen=True)
class Exercise:
    name: str
    title: str
    track: str
    minutes: int
    points: float
    needs: tuple[str, ...]
    hints: tuple[str, ...]
    signature: str  # its functions' declarations, as the lab's header shows them
    functions: tuple[Function, ...]
    lab: str  # its lab's folder name, such as 01_matrix
    folder: Path  # where its file lies
    timing: Timing | None = None

    @property
    def relative_path(self) -> Path:
        return Path("labs", self.lab, "exercises", f"{self.name}.cu")

    @property
    def path(self) -> Path:
        return self.folder / f"{self.name}.cu"


@dataclass(frozen=True)
class Lab:
    name: str  # its folder's name
    title: str
    alias: str
    program: str
    handout: str
    reading: tuple[str, ...]  # further handouts that come with it
    simulator_mode: str  # of its program: estimated if its tables have times, or else plain
    exercises: tuple[Exercise, ...]
    private_folder: Path | None = None  # with its lab.toml and definitions/

    @property
    def header(self) -> Path:
        """Relative, as in a workspace."""
        return Path("labs", self.name, "exercises", "exercises.hpp")

    @property
    def header_path(self) -> Path:
        return _exercises_folder(self.name, self.private_folder) / self.header.name

    @property
    def definitions(self) -> dict[str, Path]:
        """The sources in its definitions/, by their paths from its folder."""
        folder = self.private_folder or paths.ROOT / "labs" / self.name
        found = sorted(folder.glob("definitions/[!.]*"))
        return {f"definitions/{each.name}": each for each in found if each.suffix in _SOURCES}

    @property
    def number(self) -> int:
        return int(self.name.partition("_")[0])

    def is_called(self, name: str) -> bool:
        numbered = (f"{self.number}", f"{self.number:02}")
        return name in (self.alias, self.name, self.program) or name.removeprefix("lab") in numbered


def _exercises_folder(lab: str, private_folder: Path | None) -> Path:
    if private_folder and not paths.in_workspace():
        return private_folder / "exercises"
    return paths.HOME / "labs" / lab / "exercises"


def read_toml(path: Path) -> dict[str, Any]:
    try:
        document: dict[str, Any] = tomllib.loads(files.read_text(path))
    except tomllib.TOMLDecodeError as error:
        raise UserError(f"{path}: {error}") from error
    return document


def _read_function(declaration: str) -> Function:
    if parts := _DECLARATION.fullmatch(declaration):
        listed = [each.strip() for each in parts[2].split(",") if each.strip()]
        names = [found[1] for found in map(_PARAMETER.fullmatch, listed) if found]
        if len(names) == len(listed):
            return Function(declaration, parts[1], tuple(names))
    raise ValueError(f"`{declaration}` is not a C function's declaration with named parameters")


def _read_timing(speed: dict[str, Any]) -> Timing:
    ms, flops = (float(speed["solution"][key]) for key in ("ms", "flops"))
    targets = tuple(sorted(map(float, speed.get("targets_ms", ())), reverse=True))
    if not all(time > 0 for time in (ms, *targets)):
        raise ValueError("a time under `speed` must be above 0")
    return Timing(tuple(dict(speed["sizes"]).items()), ms, flops, targets)


def _read_exercise(entry: dict[str, Any], lab: str, folder: Path) -> Exercise:
    if entry["track"] not in TRACKS:
        raise ValueError(f"the track of {entry['name']} is none of {', '.join(TRACKS)}")
    if not re.fullmatch(r"[a-z][a-z0-9_]*", entry["name"]):
        raise ValueError(f"the name {entry['name']} is not made of small letters, digits and _")
    declarations = map(str.strip, _COMMENT.sub("", entry["signature"]).split(";"))
    return Exercise(
        name=entry["name"],
        title=entry["title"],
        track=entry["track"],
        minutes=int(entry["minutes"]),
        points=float(entry["points"]),
        needs=tuple(entry.get("needs", ())),
        hints=tuple(entry.get("hints", ())),
        signature=entry["signature"],
        functions=tuple(map(_read_function, filter(None, declarations))),
        lab=lab,
        folder=folder,
        timing=_read_timing(entry["speed"]) if "speed" in entry else None,
    )


def _named_after(name: str) -> dict[str, str]:
    """What a lab of the course spells out, and a private one need not."""
    if not (parts := re.fullmatch(r"[0-9]{2}_([a-z][a-z0-9_]*)", name)):
        raise ValueError(f"the lab's name is `{name}`, and must be of the form 05_images")
    return {"alias": parts[1], "program": f"lab{name}", "handout": f"handouts/{name}.md"}


def read_lab(path: Path, *, private: bool = False) -> Lab:
    document = read_toml(path)
    private_folder = path.parent if private else None
    try:
        name = document["name"] if private else path.parent.name
        document |= _named_after(name) if private else {}
        folder = _exercises_folder(name, private_folder)
        return Lab(
            name=name,
            title=document["title"],
            alias=document["alias"],
            program=document["program"],
            handout=document["handout"],
            reading=tuple(document.get("reading", ())),
            simulator_mode="estimated" if document.get("estimated") else "plain",
            exercises=tuple(_read_exercise(entry, name, folder) for entry in document["exercise"]),
            private_folder=private_folder,
        )
    except KeyError as error:
        raise UserError(f"{path}: the key {error} is missing") from error
    except (TypeError, ValueError) as error:
        raise UserError(f"{path}: {error}") from error


@functools.cache
def course_labs(root: Path = paths.ROOT) -> tuple[Lab, ...]:
    return tuple(read_lab(path) for path in sorted(root.glob("labs/*/lab.toml")))


@functools.cache
def private_labs() -> list[Lab]:
    """Those that came with this workspace, or that add() was given."""
    found = sorted(paths.ROOT.glob(f"{PRIVATE}/*/lab.toml")) if paths.in_workspace() else []
    return [read_lab(path, private=True) for path in found]


def add(lab: Lab) -> None:
    private_labs().append(lab)
    private_labs().sort(key=lambda each: each.name)
    labs.cache_clear()


def all_labs() -> tuple[Lab, ...]:
    return (*course_labs(), *private_labs())


def solution_folders() -> list[Path]:
    """What a submission must not see."""
    outside = (lab.private_folder for lab in private_labs() if not paths.in_workspace())
    return [paths.ROOT, *filter(None, outside)]


@functools.cache
def labs() -> tuple[Lab, ...]:
    """In a workspace, only those that it was given."""
    given = Marker.read(paths.HOME).labs if paths.in_workspace() else None
    return tuple(lab for lab in all_labs() if given is None or lab.name in given)


def exercises() -> list[Exercise]:
    return [exercise for lab in labs() for exercise in lab.exercises]


def lab_of(exercise: Exercise) -> Lab:
    return next(lab for lab in all_labs() if lab.name == exercise.lab)


def find_lab(name: str) -> Lab:
    """A lab by its alias (conv), number (2), folder (02_conv_subsampling) or program."""
    for lab in labs():
        if lab.is_called(Path(name).name):
            return lab
    raise UserError(f"there is no lab `{name}`; choose from {', '.join(x.alias for x in labs())}")


def find_exercise(name: str) -> Exercise:
    """An exercise by its name, or by its file's as the shell completes it."""
    import difflib

    by_name = {exercise.name: exercise for exercise in exercises()}
    stem = Path(name).name.removesuffix(".cu")
    if stem in by_name:
        return by_name[stem]
    close = difflib.get_close_matches(stem, by_name, n=1)
    advice = f"Did you mean `{close[0]}`?" if close else f"{paths.command_name()} list shows them."
    raise UserError(f"there is no exercise `{name}`. {advice}")


def select(name: str) -> list[Exercise]:
    """The exercises that `name` stands for: one, a lab's, or `all`."""
    if name == "all":
        return exercises()
    for lab in labs():
        if lab.is_called(Path(name).name):
            return list(lab.exercises)
    return [find_exercise(name)]
