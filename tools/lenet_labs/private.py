"""An instructor's own labs, each in a folder outside the course. docs/exercises.md has the layout.

A workspace's archive holds a copy of each such folder, with stubs in the place of the solutions.
"""

import math
import re
import tempfile
import zipfile
import zlib
from collections.abc import Sequence
from pathlib import Path, PurePosixPath
from typing import Any
from urllib.parse import unquote

from lenet_labs import catalogue, files, paths
from lenet_labs.catalogue import Exercise, Lab
from lenet_labs.errors import UserError
from lenet_labs.workspace import stubs

MANIFEST = "lab.toml"
HANDOUT = "handout.md"
HEADER = "exercises/exercises.hpp"
MAX_BYTES = 20 << 20  # of what students are given of one lab

_PICTURE = re.compile(r"!\[[^\]]*\]\(\s*(?:<([^>]+)>|([^\s)]+))")

# What each key of lab.toml holds, in the words of a message.
_TEXT, _NUMBER, _TEXTS = "text in quotes", "a number, 0 or more", "a list of texts, in [ ]"
_TABLE, _TABLES = "a table", "one or more tables, each under [[exercise]]"
_LAB_KEYS = {"name": _TEXT, "title": _TEXT, "exercise": _TABLES}
_EXERCISE_KEYS = {
    **dict.fromkeys(("name", "title", "signature", "track"), _TEXT),
    **dict.fromkeys(("minutes", "points"), _NUMBER),
    **dict.fromkeys(("needs", "hints"), _TEXTS),
    "speed": _TABLE,
}

_SOLUTION_FAILS = (
    "this solution does not pass its check. It was tried as students get it, with no header from "
    "its folder but exercises.hpp."
)
_STUB_FAILS = (
    "without the code between its solution markers, this file must compile, and count as not "
    "started. For that, one pair of markers must be inside a host function."
)


def add(folders: Sequence[Path]) -> None:
    """Puts labs into the catalogue. A workspace stands for the private labs that it has."""
    if paths.in_workspace():
        raise UserError("a workspace knows its exercises already: leave out --exercises")
    for folder in dict.fromkeys(each.expanduser().resolve() for each in folders):
        found = [folder] if (folder / MANIFEST).is_file() else _folders_in(folder)
        if not folder.is_dir():
            raise UserError(f"there is no folder {folder}")
        if not found:
            raise UserError(
                f"{folder} has no {MANIFEST}, so it is not a folder of private exercises. "
                "To make one, copy the course's examples/private_lab."
            )
        for each in found:
            _add_lab(each)


def add_those_of(workspace: Path) -> None:
    """Adds the workspace's own copy of each private lab that we were not given."""
    given = {lab.name for lab in catalogue.private_labs()}
    for folder in (each for each in _folders_in(workspace) if each.name not in given):
        try:
            _add_lab(folder)
        except UserError as error:
            raise UserError(
                f"{workspace} has the private lab {folder.name}, which cannot stay beside the "
                f"labs that you give it now. Keep that name, or make a new workspace.\n{error}"
            ) from error


def _add_lab(folder: Path) -> None:
    manifest = folder / MANIFEST
    document = catalogue.read_toml(manifest)
    _check_keys(document, _LAB_KEYS, str(manifest))
    for number, entry in enumerate(document.get("exercise", ()), start=1):
        _check_keys(entry, _EXERCISE_KEYS, f"{manifest}, exercise {number}")
    lab = catalogue.read_lab(manifest, private=True)
    _check_names(lab, manifest)
    _check_files(lab, folder)
    catalogue.add(lab)


def _folders_in(workspace: Path) -> list[Path]:
    """The private labs of a workspace, unpacked into the cache. A damaged archive has none."""
    try:
        with zipfile.ZipFile(workspace / paths.KIT_ARCHIVE) as archive:
            names = [each for each in archive.namelist() if each.startswith(catalogue.PRIVATE)]
            if not names:
                return []
            unpacked = paths.cache_dir() / "private" / files.digest(archive.read("archive-id"))
            archive.extractall(unpacked, names)
    except (FileNotFoundError, NotADirectoryError, zipfile.BadZipFile, zlib.error):
        return []
    return sorted((unpacked / catalogue.PRIVATE).iterdir())


def without_solutions(lab: Lab) -> dict[str, bytes]:
    """The lab's folder as students may have it. Whatever else lies there is left behind."""
    folder = _folder(lab)
    sources = {MANIFEST: folder / MANIFEST, HEADER: folder / HEADER, HANDOUT: folder / HANDOUT}
    texts = {name: files.read_text(path) for name, path in (sources | lab.definitions).items()}
    for name, text in texts.items():
        if stubs.has_marker(text):
            raise UserError(f"{folder / name} has a solution's marker, and only an exercise may")
    texts |= {f"exercises/{each.path.name}": stubs.of(each) for each in lab.exercises}
    given = _pictures(folder)
    if (
        sum(map(len, texts.values())) + sum(path.stat().st_size for path in given.values())
        > MAX_BYTES
    ):
        raise UserError(f"{folder}: its files and pictures have more than {MAX_BYTES >> 20} MB")
    pictures = {name: path.read_bytes() for name, path in given.items()}
    return {name: text.encode() for name, text in texts.items()} | pictures


def handout_in_workspace(lab: Lab) -> dict[str, bytes]:
    """The handout and its pictures, by their places among the course's."""
    given = without_solutions(lab)
    placed = {lab.handout: given[HANDOUT]}
    for name, path in _pictures(_folder(lab)).items():
        others = [paths.ROOT / "handouts", *map(_folder, catalogue.private_labs())]
        for namesake in filter(Path.is_file, (folder / name for folder in others)):
            if namesake.read_bytes() != given[name]:
                raise UserError(f"{path} has the same name as {namesake}: rename it")
        placed[f"handouts/{name}"] = given[name]
    return placed


def try_out() -> None:
    """Before the private labs go out, each solution must pass, and each stub must be `todo`."""
    if not (labs := catalogue.private_labs()):
        return
    from lenet_labs import checking
    from lenet_labs.checking import report

    for lab in labs:  # what is quickly found, before any build
        handout_in_workspace(lab)
    toolchain = checking.prepare(labs)

    def require(status: str, exercise: Exercise, text: str, trouble: str) -> None:
        with tempfile.TemporaryDirectory(prefix="lenet-check-") as scratch:
            source = Path(scratch, exercise.path.name)
            files.write_atomically(source, text)
            verdict = checking.check_exercise(toolchain, exercise, source, 1, Path(scratch))
            if verdict.status != status:
                raise UserError(f"{exercise.path}: {trouble}\n\n{report.render(verdict)}")

    for exercise in (exercise for lab in labs for exercise in lab.exercises):
        solution, stub = files.read_text(exercise.path), stubs.of(exercise)
        if solution != stub or "LAB_TODO()" not in stub:  # or else it came from a workspace
            require("pass", exercise, solution, _SOLUTION_FAILS)
        require("todo", exercise, stub, _STUB_FAILS)


def _folder(lab: Lab) -> Path:
    assert lab.private_folder
    return lab.private_folder


def _pictures(folder: Path) -> dict[str, Path]:
    """Those that the handout shows, by their links."""
    text = re.sub(r"^```.*?^```", "", files.read_text(folder / HANDOUT), flags=re.M | re.S)
    pictures = {}
    for link in (unquote(angled or bare) for angled, bare in _PICTURE.findall(text)):
        if ":" in link:  # on the web
            continue
        place = PurePosixPath(link)
        is_picture = place.suffix.lower() in (".svg", ".png", ".jpg", ".jpeg", ".gif")
        if place.is_absolute() or ".." in place.parts or not is_picture:
            raise UserError(
                f"{folder / HANDOUT}: {link} must be an SVG, PNG, JPEG or GIF inside {folder}"
            )
        if not (folder / place).is_file():
            raise UserError(f"{folder / HANDOUT}: the picture {link} is missing")
        pictures[str(place)] = folder / place
    return pictures


def _kind_of(value: object) -> str | None:
    match value:
        case str():
            return _TEXT
        case int() | float() if 0 <= value < math.inf:
            return _NUMBER
        case dict():
            return _TABLE
        case list() if all(isinstance(each, str) for each in value):
            return _TEXTS
        case list() if all(isinstance(each, dict) for each in value):
            return _TABLES
    return None


def _check_keys(entry: dict[str, Any], kinds: dict[str, str], where: str) -> None:
    for key, value in entry.items():
        if key not in kinds:
            raise UserError(f"{where}: the key `{key}` is none of {', '.join(kinds)}")
        if _kind_of(value) != kinds[key]:
            raise UserError(f"{where}: `{key}` must be {kinds[key]}")


def _check_names(lab: Lab, manifest: Path) -> None:
    """A word on the command line must mean one thing, and so must a submitted file's name."""
    taken = {"all": "the word for all exercises"}
    for each in (*catalogue.all_labs(), lab):
        names = [(word, f"lab {each.name}") for word in (each.alias, each.program)]
        names += [(f"lab{each.number}", f"lab {each.name}")]
        names += [(one.name, f"an exercise of lab {each.name}") for one in each.exercises]
        for name, meaning in names:
            if each is lab and name in taken:
                raise UserError(f"{manifest}: `{name}` is already {taken[name]}. Choose another.")
            taken[name] = meaning
    for exercise in lab.exercises:
        if not exercise.functions:
            raise UserError(f"{manifest}: the signature of {exercise.name} declares no function")
        if unknown := {*exercise.needs} - {each.name for each in lab.exercises}:
            raise UserError(
                f"{manifest}: {exercise.name} needs `{min(unknown)}`, which is not in this lab"
            )


def _check_files(lab: Lab, folder: Path) -> None:
    needed = [folder / HANDOUT, folder / HEADER]
    for exercise in lab.exercises:
        needed += [exercise.path, folder / "definitions" / f"{exercise.name}.cpp"]
    for path in needed:
        if not path.is_file():
            raise UserError(f"{path} is missing, and the lab needs it")
    if not catalogue.DECLARATIONS.search(files.read_text(folder / HEADER)):
        raise UserError(f'{folder / HEADER} must have the line #include "functions.hpp"')
